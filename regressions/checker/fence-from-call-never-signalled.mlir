// weir-regression: 1
// target: checker
// compiler: weir
// fault: A fence that a callee hands over is no longer signalled.
util.func private @next_request() -> !hal.fence
util.func public @fence_from_call_never_signalled() {
  %f = util.call @next_request() : () -> !hal.fence
  %now = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %now => (%f : !hal.fence)
  util.return
}
