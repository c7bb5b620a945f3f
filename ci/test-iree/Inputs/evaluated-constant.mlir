util.func public @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %start = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2x16xf32>
  %wide = linalg.broadcast ins(%start : tensor<2x2xf32>) outs(%empty : tensor<2x2x16xf32>) dimensions = [2]
  %flat = tensor.collapse_shape %wide [[0, 1, 2]] : tensor<2x2x16xf32> into tensor<64xf32>
  %roots = math.sqrt %flat : tensor<64xf32>
  %sum = arith.addf %x, %roots : tensor<64xf32>
  util.return %sum : tensor<64xf32>
}
