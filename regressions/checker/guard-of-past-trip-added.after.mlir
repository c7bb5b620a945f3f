// expect: refuted
!r = !stream.resource<external>
!t = !stream.timepoint
util.global private mutable @g : !r
util.global private mutable @g__timepoint : !t
util.func private @step()
util.func public @f(%k: index, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t0 = util.global.load @g__timepoint : !t
  scf.for %i = %c0 to %k step %c1 {
    util.call @step() : () -> ()
  }
  %t1 = util.global.load @g__timepoint : !t
  %j = stream.timepoint.join max(%t0, %t1) => !t
  stream.timepoint.chain_external %j => (%s : !hal.fence)
  util.return
}
