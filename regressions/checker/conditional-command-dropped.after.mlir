// expect: unknown
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %t = stream.cmd.execute with(%a as %p: !r{%n}) {
    stream.cmd.dispatch @e::@k { ro %p[%c0 for %n] : !r{%n} }
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %a : !r{%n}

  util.return
}
