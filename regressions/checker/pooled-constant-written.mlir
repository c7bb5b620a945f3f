// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER writes in place to the result of resource.constants.
!c = !stream.resource<constant>
util.func public @f(%v: i32) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %k, %t = stream.resource.constants : !c{%n} = dense<[1,2,3,4]> : tensor<4xi32> => !stream.timepoint
  util.return
}
