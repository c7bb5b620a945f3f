// weir-regression: 1
// target: checker
// compiler: weir
// fault: A callee changes one result where its other is poison, which the caller never uses.
util.func private @f(%a: index) -> (index, i1) {
  %k = arith.constant 4 : index
  %t = arith.constant true
  %p = arith.shli %k, %a : index
  util.return %p, %t : index, i1
}
util.func public @main(%a: index) -> i1 {
  %p, %t = util.call @f(%a) : (index) -> (index, i1)
  util.return %t : i1
}
