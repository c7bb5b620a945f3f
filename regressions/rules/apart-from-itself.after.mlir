// expect: refuted race
!r = !stream.resource<transient>
util.func public @main(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %r = stream.async.copy %a[%c0 to %c6], %a[%c2 to %c8], %c6 : !r{%c8} -> %a as !r{%c8}
  util.return %r : !r
}
