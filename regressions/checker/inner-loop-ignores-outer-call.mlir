// weir-regression: 1
// target: checker
// compiler: weir
// fault: The first trip of the inner loop no longer waits for the asynchronous call of the outer trip.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @work(%w: !hal.fence, %s: !hal.fence)
util.func private @next(%w: !hal.fence, %s: !hal.fence)
util.func public @f(%d: !hal.device, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %now = stream.timepoint.immediate => !t
  %none = util.null : !hal.fence
  scf.for %i = %c0 to %k step %c1 {
    %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
    util.call @work(%none, %f) : (!hal.fence, !hal.fence) -> ()
    %u = stream.timepoint.import %f : (!hal.fence) => !t
    %l = scf.for %j = %c0 to %k step %c1 iter_args(%p = %u) -> !t {
      %w = stream.timepoint.export %p => (!hal.fence)
      %g = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
      util.call @next(%w, %g) : (!hal.fence, !hal.fence) -> ()
      scf.yield %now : !t
    }
  }
  util.return
}
