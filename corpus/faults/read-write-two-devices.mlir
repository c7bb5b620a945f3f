// flags: --iree-hal-target-device=left=local[0] --iree-hal-target-device=right=local[1]
util.func public @main(%a: tensor<64xf32>, %b: tensor<8xf32>, %p: i1, %n: index) -> (tensor<64xf32>, tensor<64xf32>) {
  %x = math.exp %a : tensor<64xf32>
  %t = flow.tensor.transfer %x : tensor<64xf32> to #hal.device.promise<@right>
  %r = math.sin %t : tensor<64xf32>
  %w = tensor.insert_slice %b into %x[8] [8] [1] : tensor<8xf32> into tensor<64xf32>
  util.return %r, %w : tensor<64xf32>, tensor<64xf32>
}
