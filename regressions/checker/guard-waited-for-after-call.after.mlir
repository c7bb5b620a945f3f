// expect: refuted effect
util.global private mutable @g : !stream.resource<external>
util.global private mutable @g__timepoint : !stream.timepoint
util.func private @log()
util.func public @f(%request: !hal.fence, %reply: !hal.fence) {
  %t = stream.timepoint.import %reply : (!hal.fence) => !stream.timepoint
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.call @log() : () -> ()
  %u = util.global.load @g__timepoint : !stream.timepoint
  stream.timepoint.chain_external %u => (%request : !hal.fence)
  util.return
}
