// expect: unknown

util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
