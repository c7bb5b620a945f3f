// The coarse-fences ABI, both as an entry point and as an imported function.
// flags: --iree-hal-target-device=local --iree-execution-model=async-external
util.func private @custom.normalize(tensor<?xf32>) -> tensor<?xf32> attributes {iree.abi.model = "coarse-fences", nosideeffects}

util.func public @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %sum = arith.addf %a, %b : tensor<?xf32>
  %normal = util.call @custom.normalize(%sum) : (tensor<?xf32>) -> tensor<?xf32>
  %scaled = arith.mulf %normal, %a : tensor<?xf32>
  util.return %scaled, %sum : tensor<?xf32>, tensor<?xf32>
}
