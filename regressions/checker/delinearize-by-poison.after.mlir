// expect: unknown
func.func @f(%x: index, %y: index) -> index {
  %s = arith.addi %x, %x overflow<nsw> : index
  %q:2 = affine.delinearize_index %y into (4, %s) : index, index
  return %x : index
}
