// weir-regression: 1
// target: checker
// compiler: weir
// fault: The select that gives 0 for a shift of 32 or more is dropped, though such a shift is poison.
util.func public @shift_loses_its_guard(%x: i32, %by: i32) -> i32 {
  %shifted = arith.shli %x, %by : i32
  %zero = arith.constant 0 : i32
  %width = arith.constant 32 : i32
  %fits = arith.cmpi ult, %by, %width : i32
  %r = arith.select %fits, %shifted, %zero : i32
  util.return %r : i32
}
