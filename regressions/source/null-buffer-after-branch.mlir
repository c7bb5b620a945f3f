// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A branch that yields one tensor twice gives the runtime a null buffer.
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=7,8,9,10 2xi32=35,36 2 0
// results: 2xi32=1225,0 2xi32=35,36 2xi32=1225,0
util.func private @callee2(%arg0: tensor<4xi32>, %arg1: tensor<2xi32>, %arg2: index) -> tensor<2xi32> attributes {inlining_policy = #util.inline.never} {
  %cst = arith.constant dense<0> : tensor<1xi32>
  %inserted_slice = tensor.insert_slice %cst into %arg1[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
  util.return %inserted_slice : tensor<2xi32>
}
util.func public @main(%arg0: tensor<4xi32>, %arg1: tensor<2xi32>, %arg2: index, %arg3: i1) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %0 = arith.muli %arg1, %arg1 : tensor<2xi32>
  %1:3 = scf.if %arg3 -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
    scf.yield %arg1, %0, %0 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
  } else {
    %2 = util.call @callee2(%arg0, %0, %arg2) : (tensor<4xi32>, tensor<2xi32>, index) -> tensor<2xi32>
    scf.yield %2, %arg1, %2 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
  }
  util.return %1#2, %1#1, %1#0 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}
