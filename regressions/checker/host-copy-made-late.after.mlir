// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
!s = !stream.resource<staging>
util.func public @f(%a: !s) -> (!r, !t) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = stream.resource.alloc uninitialized : !r{%c4}
  %t = stream.cmd.execute with(%a as %y: !s{%c4}, %r as %x: !r{%c4}) {
    stream.cmd.copy %y[%c0], %x[%c0], %c4 : !s{%c4} -> !r{%c4}
  } => !t
  util.return %r, %t : !r, !t
}
