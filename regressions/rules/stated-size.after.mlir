// expect: refuted bounds
!r = !stream.resource<transient>
util.func public @main(%v: i8) -> !r {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %a = stream.async.splat %v : i8 -> !r{%c8}
  %r = stream.async.slice %a[%c0 to %c4] : !r{%c16} -> !r{%c4}
  util.return %r : !r
}
