// A copy through a slice becomes one copy between ranges that overlap.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %s = stream.async.slice %a[%c0 to %c6] : !r{%c8} -> !r{%c6}
  %r = stream.async.update %s, %a[%c2 to %c8] : !r{%c6} -> %a as !r{%c8}
  util.return %r : !r
}
