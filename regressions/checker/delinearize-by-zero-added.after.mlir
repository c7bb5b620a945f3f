// expect: unknown
util.func public @f(%a: index, %n: index) -> index {
  %z = arith.constant 0 : index
  %q:2 = affine.delinearize_index %a into (%n) : index, index
  %u = arith.andi %q#0, %z : index
  %r = arith.ori %a, %u : index
  util.return %r : index
}
