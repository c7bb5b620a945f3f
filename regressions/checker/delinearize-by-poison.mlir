// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds nsw, so its delinearize may divide by poison.
func.func @f(%x: index, %y: index) -> index {
  %s = arith.addi %x, %x : index
  %q:2 = affine.delinearize_index %y into (4, %s) : index, index
  return %x : index
}
