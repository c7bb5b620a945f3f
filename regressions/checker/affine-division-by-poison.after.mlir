// expect: unknown
func.func @f(%x: index, %y: index) -> index {
  %s = arith.addi %x, %x overflow<nsw> : index
  %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%y, %s]
  return %x : index
}
