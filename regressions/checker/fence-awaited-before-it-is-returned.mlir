// weir-regression: 1
// target: checker
// compiler: weir
// fault: A new wait for a fence that only the caller will signal, after the return, hangs.
util.func public @f(%d: !hal.device) -> !hal.fence {
  %m = arith.constant -1 : i32
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  util.return %f : !hal.fence
}
