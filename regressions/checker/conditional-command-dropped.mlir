// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops the second run of a command without outputs, which BEFORE makes when %c is true.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %t = stream.cmd.execute with(%a as %p: !r{%n}) {
    stream.cmd.dispatch @e::@k { ro %p[%c0 for %n] : !r{%n} }
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %a : !r{%n}
  scf.if %c {
    %u = stream.cmd.execute with(%a as %p: !r{%n}) {
      stream.cmd.dispatch @e::@k { ro %p[%c0 for %n] : !r{%n} }
    } => !stream.timepoint
    %v = stream.timepoint.await %u => %a : !r{%n}
  }
  util.return
}
