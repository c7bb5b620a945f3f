// A result is filled with the wrong value.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%v: i8, %w: i8) -> !r {
  %c8 = arith.constant 8 : index
  %r = stream.async.splat %v : i8 -> !r{%c8}
  util.return %r : !r
}
