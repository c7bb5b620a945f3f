// weir-regression: 1
// target: checker
// compiler: weir
// fault: A remainder by -1 loses its guard, and traps on the least integer.
util.func public @f(%x: i32, %d: i32) -> i32 {
  %z = arith.constant 0 : i32
  %m = arith.constant -1 : i32
  %is = arith.cmpi eq, %d, %m : i32
  %r = scf.if %is -> i32 {
    scf.yield %z : i32
  } else {
    %q = arith.remsi %x, %d : i32
    scf.yield %q : i32
  }
  util.return %r : i32
}
