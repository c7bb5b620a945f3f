// expect: refuted value
!r = !stream.resource<transient>
util.global private mutable @state : !r
util.func public @main(%v: i8) -> !r {
  %c8 = arith.constant 8 : index
  %a = stream.async.splat %v : i8 -> !r{%c8}
  util.global.store %a, @state : !r
  util.return %a : !r
}
