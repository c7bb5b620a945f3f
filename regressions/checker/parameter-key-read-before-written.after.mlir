// expect: refuted
!r = !stream.resource<transient>
!e = !stream.resource<external>
util.func public @main(%v: i8) -> !r {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %o = arith.constant 0 : i64
  %k = stream.resource.alloc uninitialized : !e{%c4}
  %t = stream.cmd.execute with(%k as %p: !e{%c4}) {
    stream.cmd.fill %v, %p[%c0 for %c4] : i8 -> !e{%c4}
  } => !stream.timepoint
  
  %key = stream.tensor.export %k : tensor<4xi8> in !e{%c4} -> !util.buffer
  %r, %u = stream.async.parameter.load %key[%o] : !r{%c16} => !stream.timepoint
  %w = stream.timepoint.await sync %t => %k : !e{%c4}
  %z = stream.timepoint.await sync %u => %r : !r{%c16}
  util.return %z : !r
}
