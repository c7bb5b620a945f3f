// expect: refuted effect
!r = !stream.resource<transient>
util.func public @main(%n: index, %safe: i1) -> !r {
  %c8 = arith.constant 8 : index
  %r = stream.async.dispatch @ex::@k(%n) : (index) -> !r{%c8}
  cf.assert %safe, "the kernel may run"
  util.return %r : !r
}
