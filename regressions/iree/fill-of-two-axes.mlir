// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A fill of two rows of four covers three rows.
// tool-pipeline: iree-stream-encode-host-tensors
!r = !stream.resource<external>
util.func public @main(%old: i32, %new: i32) -> !r {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %size = stream.tensor.sizeof tensor<4x4xi32> : index
  %matrix = stream.tensor.splat %old : i32 -> tensor<4x4xi32> in !r{%size}
  %filled = stream.tensor.fill %new, %matrix[%c0, %c0 for %c2, %c4] : i32 -> tensor<4x4xi32> in %matrix as !r{%size}
  util.return %filled : !r
}
