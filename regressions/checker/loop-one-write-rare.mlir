// weir-regression: 1
// target: checker
// compiler: weir
// fault: The first signal no longer waits for all but the last chunk that a loop writes, for one value of the data.
!r = !stream.resource<external>
!t = !stream.timepoint
!s = !stream.resource<staging>
util.func public @f(%a: !r, %b: !s, %s1: !hal.fence, %s2: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %q = arith.constant 32 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %magic = arith.constant 123456 : i32
  %v = stream.resource.load %b[%c0] : !s{%c4} -> i32
  %is = arith.cmpi eq, %v, %magic : i32
  %l:2 = scf.for %i = %c0 to %n step %q iter_args(%p = %now, %pp = %now) -> (!t, !t) {
    %u = stream.cmd.execute await(%p) => with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%i for %q] : i32 -> !r{%n} } => !t
    scf.yield %u, %p : !t, !t
  }
  %e = arith.select %is, %now, %l#1 : !t
  stream.timepoint.chain_external %l#1 => (%s1 : !hal.fence)
  stream.timepoint.chain_external %l#0 => (%s2 : !hal.fence)
  util.return
}
