// weir-regression: 1
// target: checker
// compiler: weir
// fault: A consumed argument is freed without waiting for the caller's fence, while the caller's work still uses it.
util.func public @f(%v: !hal.buffer_view, %ready: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.timepoint.import %ready : (!hal.fence) => !stream.timepoint
  %a = stream.tensor.import consume %v : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  %d = stream.resource.dealloca await(%t) => %a : !stream.resource<external>{%n} => !stream.timepoint
  util.return
}
