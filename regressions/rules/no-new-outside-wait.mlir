// A signal now waits for the caller's fence, which may wait for that signal.
// weir-regression: 1
// target: checker
util.func public @main(%wait: !hal.fence, %fence: !hal.fence) {
  %t = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %t => (%fence : !hal.fence)
  util.return
}
