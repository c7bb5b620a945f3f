// expect: unknown
util.func public @f(%a: f32) -> i1 {
  %z = arith.constant 0 : i32
  %no = arith.constant false
  %ok = arith.cmpf ord, %a, %a : f32
  %s = arith.fptosi %a : f32 to i32
  %bit = arith.cmpi eq, %s, %z : i32
  %r = arith.andi %ok, %bit : i1
  util.return %r : i1
}
