// A kernel moves above the assert that guards it.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%n: index, %safe: i1) -> !r {
  %c8 = arith.constant 8 : index
  cf.assert %safe, "the kernel may run"
  %r = stream.async.dispatch @ex::@k(%n) : (index) -> !r{%c8}
  util.return %r : !r
}
