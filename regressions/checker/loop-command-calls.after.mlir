// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
stream.cmd.func private @log(%v: i32)
util.func public @f(%k: index, %s1: !hal.fence, %s2: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %now = stream.timepoint.immediate => !t
  %t1 = scf.for %i = %c0 to %k step %c1 iter_args(%p = %now) -> !t {
    %u = stream.cmd.execute await(%p) => with() { stream.cmd.call @log(%one) : (i32) -> () } => !t
    scf.yield %u : !t
  }
  stream.timepoint.chain_external %now => (%s1 : !hal.fence)
  %t2 = stream.cmd.execute await(%t1) => with() { stream.cmd.call @log(%two) : (i32) -> () } => !t
  stream.timepoint.chain_external %t2 => (%s2 : !hal.fence)
  util.return
}
