// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds nsw, so its 128-bit division may divide poison by -1.
util.func public @f(%x: i64, %y: i128) -> i64 {
  %s = arith.addi %x, %x : i64
  %w = arith.extsi %s : i64 to i128
  %q = arith.divsi %w, %y : i128
  util.return %x : i64
}
