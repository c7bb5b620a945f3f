// A two-layer perceptron with a dynamic batch size.
// flags: --iree-hal-target-device=local
#elementwise = affine_map<(row, column) -> (row, column)>
#per_column = affine_map<(row, column) -> (column)>

func.func @main(%input: tensor<?x8xf32>, %w1: tensor<8x16xf32>, %w2: tensor<16x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %bias = arith.constant dense<[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, -0.1, -0.2, -0.3, -0.4, -0.5, -0.6, -0.7, -0.8]> : tensor<16xf32>
  %batch = tensor.dim %input, %c0 : tensor<?x8xf32>
  %hidden_shape = tensor.empty(%batch) : tensor<?x16xf32>
  %hidden_zero = linalg.fill ins(%zero : f32) outs(%hidden_shape : tensor<?x16xf32>) -> tensor<?x16xf32>
  %hidden = linalg.matmul ins(%input, %w1 : tensor<?x8xf32>, tensor<8x16xf32>) outs(%hidden_zero : tensor<?x16xf32>) -> tensor<?x16xf32>
  %active = linalg.generic {indexing_maps = [#elementwise, #per_column, #elementwise], iterator_types = ["parallel", "parallel"]}
      ins(%hidden, %bias : tensor<?x16xf32>, tensor<16xf32>) outs(%hidden_shape : tensor<?x16xf32>) {
  ^bb0(%x: f32, %b: f32, %unused: f32):
    %shifted = arith.addf %x, %b : f32
    %relu = arith.maximumf %shifted, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<?x16xf32>
  %output_shape = tensor.empty(%batch) : tensor<?x4xf32>
  %output_zero = linalg.fill ins(%zero : f32) outs(%output_shape : tensor<?x4xf32>) -> tensor<?x4xf32>
  %output = linalg.matmul ins(%active, %w2 : tensor<?x16xf32>, tensor<16x4xf32>) outs(%output_zero : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %output : tensor<?x4xf32>
}
