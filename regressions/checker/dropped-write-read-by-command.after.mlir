// expect: unknown
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  %t = stream.cmd.execute with(%x as %p: !r{%n}) {
    stream.cmd.dispatch @e::@k { ro %p[%c0 for %n] : !r{%n} }
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %x : !r{%n}
  util.return
}
