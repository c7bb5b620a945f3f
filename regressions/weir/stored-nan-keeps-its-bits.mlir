// weir-regression: 1
// target: fold
// compiler: weir
// fault: The simulator changed the bits of a stored NaN, and so refuted a right fold.
util.global private mutable @g0 : !stream.resource<transient>
util.global private mutable @g1 : !stream.resource<transient>
util.global private mutable @count : i32
util.func private @observe(!stream.resource<transient>, i32) -> i32
util.func private @mutate(%target: !stream.resource<transient>) -> %target
util.func private @step(%state: !stream.resource<transient>, %input: !stream.resource<transient>, %size: index) -> %state {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %next = stream.async.dispatch @kernels::@step(%state[%c0 to %size for %size], %input[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%size}, !stream.resource<transient>{%c16}) -> %state{%size}
  util.return %next : !stream.resource<transient>
}
util.func private @launch(!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %device: !hal.device, %wait: !hal.fence, %signal: !hal.fence, %channel: !stream.channel, %key: !util.buffer, %at: i64) -> (!stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c24 = arith.constant 24 : index
  %c32 = arith.constant 32 : index
  %v0 = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %v1 = stream.timepoint.await %v0 => %a : !stream.resource<transient>{%c32}
  %v2 = stream.async.barrier %v1 : !stream.resource<transient>{%c32}
  %v3 = stream.async.clone %v2 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v4 = stream.async.clone %v3 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v5 = stream.async.transfer %v4 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
  %v6 = stream.async.load %v5[%c4] : !stream.resource<staging>{%c32} -> f32
  %v7 = arith.bitcast %v6 : f32 to i32
  %v8 = stream.async.update %b, %v1[%c0 to %c16] : !stream.resource<transient>{%c16} -> %v1 as !stream.resource<transient>{%c32}
  %v9 = util.call @step(%v8, %b, %c32) : (!stream.resource<transient>, !stream.resource<transient>, index) -> %v8
  %v10 = stream.async.fill %seven, %v9[%c0 to %c8 for %c8] : i32 -> %v9 as !stream.resource<transient>{%c32}
  %v11 = stream.async.fill %seven, %v10[%c8 to %c16 for %c8] : i32 -> %v10 as !stream.resource<transient>{%c32}
  %v12 = stream.async.cast %v4 : !stream.resource<transient>{%c32} -> !stream.resource<*>{%c32}
  %v13 = stream.async.cast %v12 : !stream.resource<*>{%c32} -> !stream.resource<transient>{%c32}
  %v14 = arith.constant 0 : i32
  %v15 = util.call @observe(%v3, %v14) : (!stream.resource<transient>, i32) -> i32
  %v16 = util.call @observe(%v13, %seven) : (!stream.resource<transient>, i32) -> i32
  %v17 = arith.select %p, %v13, %v13 : !stream.resource<transient>
  %v18 = stream.async.update %b, %v17[%c8 to %c24] : !stream.resource<transient>{%c16} -> %v17 as !stream.resource<transient>{%c32}
  cf.assert %p, "check 19"
  %v20 = stream.async.transfer %v11 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
  %v21 = stream.async.store %v7, %v20[%c8] : i32 -> %v20 as !stream.resource<staging>{%c32}
  %v22 = stream.async.transfer %v21 : !stream.resource<staging>{%c32} -> !stream.resource<transient>{%c32}
  %v23 = stream.async.cast %v18 : !stream.resource<transient>{%c32} -> !stream.resource<*>{%c32}
  %v24 = stream.async.cast %v23 : !stream.resource<*>{%c32} -> !stream.resource<transient>{%c32}
  %v25 = util.optimization_barrier %v24 : !stream.resource<transient>
  %v26 = stream.async.splat %v16 : i32 -> !stream.resource<transient>{%c32}
  %v27 = stream.async.dispatch @kernels::@k0(%b[%c0 to %c4 for %c4], %v25[%c0 to %c8 for %c8]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> %b{%c16}
  %v28 = util.call @observe(%v27, %v15) : (!stream.resource<transient>, i32) -> i32
  %v29 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%channel) %v18[%c0 to %c16 for %c16], %v26[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %v26 as !stream.resource<transient>{%c32}
  util.return %v29, %v22, %v28 : !stream.resource<transient>, !stream.resource<transient>, i32
}
