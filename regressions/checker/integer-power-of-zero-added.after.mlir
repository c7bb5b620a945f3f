// expect: unknown
util.func public @f(%a: i32, %k: i32) -> i32 {
  %z = arith.constant 0 : i32
  %q = math.ipowi %a, %k : i32
  %u = arith.andi %q, %z : i32
  %r = arith.ori %a, %u : i32
  util.return %r : i32
}
