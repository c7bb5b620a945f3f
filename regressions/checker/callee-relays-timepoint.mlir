// weir-regression: 1
// target: checker
// compiler: weir
// fault: The callee that is given the caller's fence gets a timepoint that no longer covers the write to the argument.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @signal_after(!t, !hal.fence)
util.func public @f(%a: !r, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %t1 = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  util.call @signal_after(%t1, %s) : (!t, !hal.fence) -> ()
  %b = stream.timepoint.await sync %t1 => %a : !r{%n}
  util.return
}
