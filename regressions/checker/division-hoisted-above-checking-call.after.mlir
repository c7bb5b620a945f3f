// expect: unknown
util.func private @abort_if_zero(%d: i32)
util.func public @f(%x: i32, %d: i32) -> i32 {
  %q = arith.divui %x, %d : i32
  util.call @abort_if_zero(%d) : (i32) -> ()
  util.return %q : i32
}
