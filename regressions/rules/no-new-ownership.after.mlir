// expect: refuted effect
!r = !stream.resource<transient>
util.func public @main(%view: !hal.buffer_view) -> !r {
  %c8 = arith.constant 8 : index
  %a = stream.tensor.import consume %view : !hal.buffer_view -> tensor<2xi32> in !r{%c8}
  %r = stream.async.clone %a : !r{%c8} -> !r{%c8}
  util.return %r : !r
}
