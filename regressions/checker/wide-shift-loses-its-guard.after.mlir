// expect: refuted value
util.func public @f(%a: i128, %k: i128) -> i1 {
  %w = arith.constant 128 : i128
  %no = arith.constant false
  %ok = arith.cmpi ult, %k, %w : i128
  %s = arith.shrui %a, %k : i128
  %bit = arith.trunci %s : i128 to i1
  %r = arith.andi %ok, %bit : i1
  util.return %r : i1
}
