// flags: --iree-hal-target-device=local
util.func public @main(%a: tensor<64xf32>, %b: tensor<64xf32>, %p: i1, %n: index) -> (tensor<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = math.exp %a : tensor<64xf32>
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> tensor<64xf32> {
    %t = math.sin %s : tensor<64xf32>
    scf.yield %t : tensor<64xf32>
  }
  %z = arith.mulf %x, %y : tensor<64xf32>
  util.return %z : tensor<64xf32>
}
