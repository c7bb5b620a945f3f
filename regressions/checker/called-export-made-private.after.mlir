// expect: refuted effect
util.func private @helper(%x: i32) -> i32 {
  util.return %x : i32
}
util.func public @main(%x: i32) -> i32 {
  %r = util.call @helper(%x) : (i32) -> i32
  util.return %r : i32
}
