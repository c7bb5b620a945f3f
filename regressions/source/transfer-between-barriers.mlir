// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A transfer goes into the partition of another device.
// guilty: iree-stream-schedule-execution
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1] --iree-hal-local-target-device-backends=vmvx
// run-flags: --device=local-task --device=local-task
// inputs: 8xi8=7,8,9,10,11,12,13,14
// results: 8xi8=7,8,9,10,11,12,13,14
util.func public @main(%arg0: tensor<8xi8>) -> tensor<8xi8> {
  %0 = "flow.tensor.barrier"(%arg0) {target = #hal.device.promise<@device1>} : (tensor<8xi8>) -> tensor<8xi8>
  %1 = "flow.tensor.transfer"(%0) {target = #hal.device.promise<@device1>} : (tensor<8xi8>) -> tensor<8xi8>
  %2 = "flow.tensor.barrier"(%1) {target = #hal.device.promise<@device0>} : (tensor<8xi8>) -> tensor<8xi8>
  util.return %2 : tensor<8xi8>
}
