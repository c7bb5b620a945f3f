// weir-regression: 1
// target: prove
// compiler: weir
// fault: A barrier took over the await of a region that writes a global, which then was not ready at return.
util.global private mutable @g0 : !stream.resource<transient>
util.global private mutable @g1 : !stream.resource<transient>
util.global private mutable @count : i32
util.func private @launch(!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %device: !hal.device, %wait: !hal.fence, %signal: !hal.fence, %key: !util.buffer, %at: i64) -> (!stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %size = arith.addi %n, %c16 : index
  %v0 = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %v1 = stream.timepoint.await %v0 => %a : !stream.resource<transient>{%c32}
  %v2 = util.global.load @g0 : !stream.resource<transient>
  %v3 = stream.async.dispatch @kernels::@k0(%v2[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  %v4, %v5 = stream.async.execute with(%b as %v6: !stream.resource<transient>{%size}) -> %b{%size} {
    %v7 = stream.async.dispatch @kernels::@k1(%v6[%c0 to %c8 for %c8]) : (!stream.resource<transient>{%size}) -> %v6{%size}
    stream.yield %v7 : !stream.resource<transient>{%size}
  } => !stream.timepoint
  %v8 = stream.timepoint.await %v5 => %v4 : !stream.resource<transient>{%size}
  %v9, %v10 = stream.timepoint.barrier %v8 : !stream.resource<transient>{%size} => !stream.timepoint
  %v11, %v12 = stream.timepoint.barrier %v3 : !stream.resource<transient>{%c32} => !stream.timepoint
  %v13 = stream.timepoint.join max(%v10, %v12) => !stream.timepoint
  stream.timepoint.chain_external %v13 => (%signal : !hal.fence)
  util.return %v9, %v11, %x : !stream.resource<transient>, !stream.resource<transient>, i32
}
