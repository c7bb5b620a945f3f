// A slice states a size that its source does not have.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%v: i8) -> !r {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %a = stream.async.splat %v : i8 -> !r{%c8}
  %r = stream.async.slice %a[%c0 to %c4] : !r{%c8} -> !r{%c4}
  util.return %r : !r
}
