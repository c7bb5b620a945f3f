// expect: unknown
util.func public @f(%x: i32, %d: i32) -> i32 {
  %z = arith.constant 0 : i32
  %m = arith.constant -1 : i32
  %r = arith.remsi %x, %d : i32
  util.return %r : i32
}
