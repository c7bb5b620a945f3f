// weir-regression: 1
// target: checker
// compiler: weir
// fault: An empty tensor is made in one wave with the fill that writes it.
!r = !stream.resource<transient>
util.func public @main(%v: i8) -> !r {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %out, %done = stream.async.execute with() -> !r{%c8} {
    %empty = stream.tensor.empty : tensor<8xi8> in !r{%c8}
    %full = stream.async.fill %v, %empty[%c0 to %c8 for %c8] : i8 -> %empty as !r{%c8}
    stream.yield %full : !r{%c8}
  } => !stream.timepoint
  %ready = stream.timepoint.await %done => %out : !r{%c8}
  util.return %ready : !r
}
