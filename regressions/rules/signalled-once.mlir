// A fence gets a second signal.
// weir-regression: 1
// target: checker
util.func public @main(%device: !hal.device) {
  %fence = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %forever = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %now => (%fence : !hal.fence)
  %status = hal.fence.await until([%fence]) timeout_millis(%forever) flags("None") : i32
  util.return
}
