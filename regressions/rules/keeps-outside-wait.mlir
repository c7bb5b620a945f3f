// A signal no longer waits for the caller's fence.
// weir-regression: 1
// target: checker
util.func public @main(%wait: !hal.fence, %fence: !hal.fence) {
  %t = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  stream.timepoint.chain_external %t => (%fence : !hal.fence)
  util.return
}
