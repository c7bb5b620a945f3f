// weir-regression: 1
// target: checker
// compiler: weir
// fault: The caller's fence is signalled at once instead of after the fence that a callee returned.
util.func private @start_upload() -> !hal.fence
util.func public @signal_skips_fence_from_call(%done: !hal.fence) {
  %f = util.call @start_upload() : () -> !hal.fence
  %t = stream.timepoint.import %f : (!hal.fence) => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
