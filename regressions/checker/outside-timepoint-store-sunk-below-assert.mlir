// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, AFTER leaves @g with storage that the caller still writes, and with its old timepoint.
util.global private mutable @g : !stream.resource<external>
util.global private mutable @g__timepoint : !stream.timepoint
util.func public @f(%a: !stream.resource<external>, %w: !hal.fence, %ok: i1) {
  %t = stream.timepoint.import %w : (!hal.fence) => !stream.timepoint
  util.global.store %a, @g : !stream.resource<external>
  util.global.store %t, @g__timepoint : !stream.timepoint
  cf.assert %ok, "bad"
  util.return
}
util.func public @get() -> (!stream.resource<external>, !stream.timepoint) {
  %t = util.global.load @g__timepoint : !stream.timepoint
  %g = util.global.load @g : !stream.resource<external>
  util.return %g, %t : !stream.resource<external>, !stream.timepoint
}
