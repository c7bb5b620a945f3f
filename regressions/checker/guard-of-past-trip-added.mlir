// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER blocks on the timepoint that the last call of a loop left in a global, before the signal that it may depend on.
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
  stream.timepoint.chain_external %t0 => (%s : !hal.fence)
  util.return
}
