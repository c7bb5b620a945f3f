// weir-regression: 1
// target: checker
// compiler: weir
// fault: BEFORE copies the argument on the host and is done with it at the return; AFTER is still reading it.
!r = !stream.resource<external>
!t = !stream.timepoint
!s = !stream.resource<staging>
util.func public @f(%a: !s) -> (!r, !t) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = stream.resource.alloc uninitialized : !r{%c4}
  %b = stream.resource.alloc uninitialized : !s{%c4}
  %v = stream.resource.load %a[%c0] : !s{%c4} -> i32
  stream.resource.store %v, %b[%c0] : i32 -> !s{%c4}
  %t = stream.cmd.execute with(%b as %y: !s{%c4}, %r as %x: !r{%c4}) {
    stream.cmd.copy %y[%c0], %x[%c0], %c4 : !s{%c4} -> !r{%c4}
  } => !t
  util.return %r, %t : !r, !t
}
