// expect: refuted effect
util.func private @work(%w: !hal.fence, %s: !hal.fence)
util.func public @f(%d: !hal.device, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %last = scf.for %i = %c0 to %k step %c1 iter_args(%t = %now) -> !stream.timepoint {
    %w = stream.timepoint.export %now => (!hal.fence)
    %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
    util.call @work(%w, %f) : (!hal.fence, !hal.fence) -> ()
    %u = stream.timepoint.import %f : (!hal.fence) => !stream.timepoint
    scf.yield %u : !stream.timepoint
  }
  util.return
}
