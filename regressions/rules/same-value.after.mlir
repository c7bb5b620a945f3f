// expect: refuted value
!r = !stream.resource<transient>
util.func public @main(%v: i8, %w: i8) -> !r {
  %c8 = arith.constant 8 : index
  %r = stream.async.splat %w : i8 -> !r{%c8}
  util.return %r : !r
}
