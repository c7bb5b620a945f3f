// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds nsw, so its affine floordiv may divide by poison.
func.func @f(%x: index, %y: index) -> index {
  %s = arith.addi %x, %x : index
  %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%y, %s]
  return %x : index
}
