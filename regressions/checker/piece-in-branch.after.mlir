// expect: refuted
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%c: i1) -> (!r, !t, !t) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.resource.alloc uninitialized : !r{%n}
  %t1 = scf.if %c -> !t {
    %u = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !r{%n} } => !t
    scf.yield %u : !t
  } else {
    %u = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %three, %x[%c0 for %h] : i32 -> !r{%n} } => !t
    scf.yield %u : !t
  }
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !r{%n}) { stream.cmd.fill %two, %x[%h for %h] : i32 -> !r{%n} } => !t
  util.return %a, %now, %t2 : !r, !t, !t
}
