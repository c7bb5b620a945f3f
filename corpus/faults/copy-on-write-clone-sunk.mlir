// flags: --iree-hal-target-device=local
util.func public @main(%a: tensor<64xf32>, %b: tensor<8xf32>, %p: i1, %n: index) -> (tensor<64xf32>, tensor<64xf32>) {
  %x = math.exp %a : tensor<64xf32>
  %r = tensor.insert_slice %b into %x[0] [8] [1] : tensor<8xf32> into tensor<64xf32>
  %w = tensor.insert_slice %b into %x[8] [8] [1] : tensor<8xf32> into tensor<64xf32>
  %v = tensor.extract %w[%n] : tensor<64xf32>
  %s = flow.tensor.splat %v : tensor<64xf32>
  %o = arith.addf %r, %s : tensor<64xf32>
  util.return %o, %w : tensor<64xf32>, tensor<64xf32>
}
