// weir-regression: 1
// target: checker
// compiler: weir
// fault: After a call AFTER waits for @g__timepoint, which may still be the reply, before it signals the request.
util.global private mutable @g : !stream.resource<external>
util.global private mutable @g__timepoint : !stream.timepoint
util.func private @log()
util.func public @f(%request: !hal.fence, %reply: !hal.fence) {
  %t = stream.timepoint.import %reply : (!hal.fence) => !stream.timepoint
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.call @log() : () -> ()
  %u = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %u => (%request : !hal.fence)
  util.return
}
