// weir-regression: 1
// target: checker
// compiler: weir
// fault: The fill of %b is split and moves to a device that BEFORE never uses.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%a: !r, %b: !r) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute on(#hal.device.affinity<@a>) with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  %u = stream.cmd.execute on(#hal.device.affinity<@a>) with(%b as %x: !r{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n}
  } => !t
  util.return %t, %u : !t, !t
}
