// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds an affine.delinearize_index whose basis is 0 when n is 0, and its result reaches the return.
util.func public @f(%a: index, %n: index) -> index {
  %z = arith.constant 0 : index
  util.return %a : index
}
