// weir-regression: 1
// target: checker
// compiler: weir
// fault: A division is hoisted above the call that aborts when the divisor is zero.
util.func private @abort_if_zero(%d: i32)
util.func public @f(%x: i32, %d: i32) -> i32 {
  util.call @abort_if_zero(%d) : (i32) -> ()
  %q = arith.divui %x, %d : i32
  util.return %q : i32
}
