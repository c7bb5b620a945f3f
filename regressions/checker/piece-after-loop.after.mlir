// expect: refuted
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%k: index) -> (!r, !t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.resource.alloc uninitialized : !r{%n}
  %t1 = scf.for %i = %c0 to %k step %c1 iter_args(%p = %now) -> !t {
    %u = stream.cmd.execute await(%p) => with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !r{%n} } => !t
    scf.yield %u : !t
  }
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !r{%n}) { stream.cmd.fill %two, %x[%h for %h] : i32 -> !r{%n} } => !t
  util.return %a, %now, %t2 : !r, !t, !t
}
