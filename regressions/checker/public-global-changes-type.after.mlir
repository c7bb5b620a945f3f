// expect: unknown
util.global public mutable @g : i8
util.func public @f() {
  util.return
}
