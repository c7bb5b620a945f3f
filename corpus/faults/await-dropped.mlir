// flags: --iree-hal-target-device=left=local[0] --iree-hal-target-device=right=local[1]
util.func public @main(%a: tensor<64xf32>, %b: tensor<64xf32>) -> (tensor<64xf32>) {
  %x = math.exp %a : tensor<64xf32>
  %y = flow.tensor.barrier %x : tensor<64xf32> on #hal.device.promise<@left>
  %z = flow.tensor.barrier %y : tensor<64xf32> on #hal.device.promise<@left>
  %t = flow.tensor.transfer %x : tensor<64xf32> to #hal.device.promise<@right>
  %r = math.sin %t : tensor<64xf32>
  %u = flow.tensor.transfer %r : tensor<64xf32> to #hal.device.promise<@left>
  %w = arith.addf %z, %u : tensor<64xf32>
  util.return %w : tensor<64xf32>
}
