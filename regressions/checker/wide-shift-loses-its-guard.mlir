// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER turns a select into an and, so the poison of too long a 128-bit shift reaches the result.
util.func public @f(%a: i128, %k: i128) -> i1 {
  %w = arith.constant 128 : i128
  %no = arith.constant false
  %ok = arith.cmpi ult, %k, %w : i128
  %s = arith.shrui %a, %k : i128
  %bit = arith.trunci %s : i128 to i1
  %r = arith.select %ok, %bit, %no : i1
  util.return %r : i1
}
