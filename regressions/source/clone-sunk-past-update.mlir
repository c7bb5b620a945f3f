// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A copy is taken after its source is overwritten.
// guilty: iree-stream-schedule-execution
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 64xf32=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 8xf32=5,5,5,5,5,5,5,5 20
// results: 64xf32=5,5,5,5,5,5,5,5,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
util.func public @main(%arg0: tensor<64xf32>, %arg1: tensor<8xf32>, %arg2: index) -> tensor<64xf32> {
  %0 = arith.addf %arg0, %arg0 : tensor<64xf32>
  %inserted_slice = tensor.insert_slice %arg1 into %0[0] [8] [1] : tensor<8xf32> into tensor<64xf32>
  %inserted_slice_0 = tensor.insert_slice %arg1 into %0[8] [8] [1] : tensor<8xf32> into tensor<64xf32>
  %extracted = tensor.extract %inserted_slice_0[%arg2] : tensor<64xf32>
  %1 = "flow.tensor.splat"(%extracted) : (f32) -> tensor<64xf32>
  %2 = arith.addf %inserted_slice, %1 : tensor<64xf32>
  util.return %2 : tensor<64xf32>
}
