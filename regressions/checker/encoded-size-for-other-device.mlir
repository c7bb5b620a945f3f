// weir-regression: 1
// target: checker
// compiler: weir
// fault: The size of an encoded tensor is computed for another inherited device.
util.func public @f() -> index attributes {stream.affinity = #hal.device.affinity<@a>} {
  %s = stream.tensor.sizeof tensor<4xf32, "packed"> : index
  util.return %s : index
}
