// Two slices that are in use together get intervals that let them share bytes.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%out: !r, %v: i8, %w: i8) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %size, %first, %second = stream.resource.pack slices({
    [0, 2] = %c8,
    [1, 3] = %c8
  }) : index
  %s = stream.resource.alloc uninitialized : !r{%size}
  %done = stream.cmd.execute with(%s as %x: !r{%size}, %out as %y: !r{%c16}) {
    stream.cmd.fill %v, %x[%first for %c8] : i8 -> !r{%size}
    stream.cmd.fill %w, %x[%second for %c8] : i8 -> !r{%size}
    stream.cmd.copy %x[%first], %y[%c0], %c8 : !r{%size} -> !r{%c16}
    stream.cmd.copy %x[%second], %y[%c8], %c8 : !r{%size} -> !r{%c16}
  } => !stream.timepoint
  util.return %done : !stream.timepoint
}
