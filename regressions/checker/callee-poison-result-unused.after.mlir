// expect: refuted value
util.func private @f(%a: index) -> (index, i1) {
  %k = arith.constant 4 : index
  %w = arith.constant 64 : index
  %t = arith.cmpi ult, %a, %w : index
  %p = arith.shli %k, %a : index
  util.return %p, %t : index, i1
}
util.func public @main(%a: index) -> i1 {
  %p, %t = util.call @f(%a) : (index) -> (index, i1)
  util.return %t : i1
}
