// expect: unknown
util.global private mutable @g = 0 : i32
util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
