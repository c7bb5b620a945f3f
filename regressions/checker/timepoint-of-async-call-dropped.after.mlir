// expect: unknown
util.func private @ext(!stream.timepoint, !hal.fence, !hal.fence)
util.func public @f(%t: !stream.timepoint, %w: !hal.fence, %s: !hal.fence) {
  %now = stream.timepoint.immediate => !stream.timepoint
  util.call @ext(%now, %w, %s) : (!stream.timepoint, !hal.fence, !hal.fence) -> ()
  util.return
}
