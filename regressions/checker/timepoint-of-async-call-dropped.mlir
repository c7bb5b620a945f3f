// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER gives an asynchronous callee an immediate timepoint in place of that of the caller.
util.func private @ext(!stream.timepoint, !hal.fence, !hal.fence)
util.func public @f(%t: !stream.timepoint, %w: !hal.fence, %s: !hal.fence) {
  %now = stream.timepoint.immediate => !stream.timepoint
  util.call @ext(%t, %w, %s) : (!stream.timepoint, !hal.fence, !hal.fence) -> ()
  util.return
}
