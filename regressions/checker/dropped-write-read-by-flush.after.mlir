// expect: unknown
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32

  %t = stream.cmd.execute on(#hal.device.affinity<@a>) with(%a as %x: !r{%n}) {
    stream.cmd.flush to(#hal.device.affinity<@b>) %x[%c0 for %n] : !r{%n}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %a : !r{%n}
  util.return
}
