// expect: refuted effect
util.func public @main(%wait: !hal.fence, %fence: !hal.fence) {
  %t = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %t => (%fence : !hal.fence)
  util.return
}
