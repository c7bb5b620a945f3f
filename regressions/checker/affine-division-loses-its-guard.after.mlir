// expect: unknown
util.func public @f(%a: index, %n: index) -> index {
  %z = arith.constant 0 : index
  %ok = arith.cmpi sgt, %n, %z : index
  %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%a, %n]
  %m = arith.select %ok, %q, %z : index
  %u = arith.andi %q, %z : index
  %r = arith.ori %m, %u : index
  util.return %r : index
}
