// expect: unknown
module @outer {
module @inner {
util.global public @version = 2 : i32
util.func public @f() {
  util.return
}
}
util.func public @g() {
  util.return
}
}
