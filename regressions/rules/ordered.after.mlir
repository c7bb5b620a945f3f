// expect: refuted race
!r = !stream.resource<transient>
util.func public @main(%v: i8, %w: i8) -> (!r, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %s = stream.resource.alloc uninitialized : !r{%c8}
  %first = stream.cmd.execute with(%s as %x: !r{%c8}) {
    stream.cmd.fill %v, %x[%c0 for %c8] : i8 -> !r{%c8}
  } => !stream.timepoint
  %second = stream.cmd.execute with(%s as %x: !r{%c8}) {
    stream.cmd.fill %w, %x[%c0 for %c8] : i8 -> !r{%c8}
  } => !stream.timepoint
  %done = stream.timepoint.join max(%first, %second) => !stream.timepoint
  util.return %s, %done : !r, !stream.timepoint
}
