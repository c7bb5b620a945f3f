// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%a: !r, %b: !r) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute on(#hal.device.affinity<@b>) with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  %u = stream.cmd.execute on(#hal.device.affinity<@a>) with(%b as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  util.return %t, %u : !t, !t
}
