// expect: unknown
util.func public @f(%x: i64, %y: i128) -> i64 {
  %s = arith.addi %x, %x overflow<nsw> : i64
  %w = arith.extsi %s : i64 to i128
  %q = arith.divsi %w, %y : i128
  util.return %x : i64
}
