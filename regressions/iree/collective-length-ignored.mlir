// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A collective on the second half of a buffer is given the whole buffer's length.
// tool-pipeline: builtin.module(iree-stream-schedule-allocation)
!r = !stream.resource<external>
util.func public @main(%from: !r, %to: !r, %channel: !stream.channel) -> !r {
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %sum, %done = stream.async.execute with(%from as %a: !r{%c32}, %to as %b: !r{%c32}) -> %to{%c32} {
    %c = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%channel) %a[%c16 to %c32 for %c16], %b[%c16 to %c32 for %c16] : !r{%c32} -> %b as !r{%c32}
    stream.yield %c : !r{%c32}
  } => !stream.timepoint
  %ready = stream.timepoint.await %done => %sum : !r{%c32}
  util.return %ready : !r
}
