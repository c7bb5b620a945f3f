// flags: --iree-hal-target-device=local
util.func public @main(%a: tensor<64xf32>, %b: tensor<64xf32>, %p: i1, %n: index) -> (tensor<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = math.exp %a : tensor<64xf32>
  %y = scf.if %p -> tensor<64xf32> {
    %t = math.sin %x : tensor<64xf32>
    scf.yield %t : tensor<64xf32>
  } else {
    scf.yield %b : tensor<64xf32>
  }
  %z = scf.for %i = %c0 to %n step %c1 iter_args(%s = %a) -> tensor<64xf32> {
    %t = arith.addf %s, %y : tensor<64xf32>
    scf.yield %t : tensor<64xf32>
  }
  %w = arith.mulf %x, %z : tensor<64xf32>
  util.return %w : tensor<64xf32>
}
