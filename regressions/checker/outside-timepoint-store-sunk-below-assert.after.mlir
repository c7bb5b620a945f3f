// expect: unknown
util.global private mutable @g : !stream.resource<external>
util.global private mutable @g__timepoint : !stream.timepoint
util.func public @f(%a: !stream.resource<external>, %w: !hal.fence, %ok: i1) {
  %t = stream.timepoint.import %w : (!hal.fence) => !stream.timepoint
  util.global.store %a, @g : !stream.resource<external>
  cf.assert %ok, "bad"
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.return
}
util.func public @get() -> (!stream.resource<external>, !stream.timepoint) {
  %t = util.global.load @g__timepoint : !stream.timepoint
  %g = util.global.load @g : !stream.resource<external>
  util.return %g, %t : !stream.resource<external>, !stream.timepoint
}
