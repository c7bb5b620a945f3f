// weir-regression: 1
// target: checker
// compiler: weir
// fault: The signal no longer waits for the timepoint that the last call of a loop left in a global.
!r = !stream.resource<external>
!t = !stream.timepoint
util.global private mutable @g : !r
util.global private mutable @g__timepoint : !t
util.func private @step()
util.func public @f(%k: index, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %t0 = util.global.load @g__timepoint : !t
  scf.for %i = %c0 to %k step %c1 {
    util.call @step() : () -> ()
  }
  %t1 = util.global.load @g__timepoint : !t
  %j = stream.timepoint.join max(%t0, %t1) => !t
  stream.timepoint.chain_external %j => (%s : !hal.fence)
  %a = stream.async.splat %one : i32 -> !r{%n}
  util.global.store %a, @g : !r
  util.global.store %now, @g__timepoint : !t
  util.return
}
