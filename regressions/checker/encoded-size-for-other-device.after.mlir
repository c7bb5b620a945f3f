// expect: refuted value
util.func public @f() -> index attributes {stream.affinity = #hal.device.affinity<@b>} {
  %s = stream.tensor.sizeof tensor<4xf32, "packed"> : index
  util.return %s : index
}
