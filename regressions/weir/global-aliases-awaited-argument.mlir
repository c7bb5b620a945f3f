// weir-regression: 1
// target: fold
// compiler: weir
// fault: A replay let a global alias storage that the outside was still writing.
util.global private mutable @g0 : !stream.resource<transient>
util.global private mutable @g1 : !stream.resource<transient>
util.global private mutable @count : i32
util.func private @launch(!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %device: !hal.device, %wait: !hal.fence, %signal: !hal.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %v0 = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %v1 = stream.timepoint.await %v0 => %a : !stream.resource<transient>{%c32}
  %v2 = stream.async.slice %b[%c0 to %c16] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
  %v3 = stream.async.dispatch @kernels::@k0(%v2[%c0 to %c16 for %c16], %v2[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
  %v4 = stream.async.transfer %b : !stream.resource<transient>{%c16} -> !stream.resource<staging>{%c16}
  %v5 = stream.async.load %v4[%c0] : !stream.resource<staging>{%c16} -> i32
  %v6 = arith.addi %v5, %seven : i32
  %v7 = stream.async.transfer %v3 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v8 = stream.async.clone %v7 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v9 = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %v10 = util.call @launch(%v8, %wait, %v9) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
  %v11 = stream.timepoint.import %v9 : (!hal.fence) => !stream.timepoint
  %v12 = stream.timepoint.await %v11 => %v10 : !stream.resource<transient>{%c32}
  %v13 = scf.for %v14 = %c0 to %n step %c1 iter_args(%v15 = %b) -> (!stream.resource<transient>) {
    %v16 = util.global.load @count : i32
    %v17 = stream.async.clone %v1 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %v18 = stream.async.slice %v1[%c0 to %c32] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %v19 = stream.async.update %v18, %v17[%c0 to %c32] : !stream.resource<transient>{%c32} -> %v17 as !stream.resource<transient>{%c32}
    %v20 = stream.async.clone %v12 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %v21 = stream.async.transfer %v20 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
    %v22 = stream.async.load %v21[%c4] : !stream.resource<staging>{%c32} -> f32
    %v23 = arith.bitcast %v22 : f32 to i32
    %v24 = stream.async.splat await(%v11) %v16 : i32 -> !stream.resource<transient>{%c32}
    scf.yield %v15 : !stream.resource<transient>
  }
  %v25 = scf.for %v26 = %c0 to %c3 step %c1 iter_args(%v27 = %v3) -> (!stream.resource<transient>) {
    %v28 = arith.index_cast %v26 : index to i32
    %v29 = stream.async.dispatch @kernels::@k1(%v1[%c0 to %c32 for %c32], %v13[%c0 to %c8 for %c8], %v6) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c16}
    %v30 = stream.async.fill %v5, %v27[%c0 to %c8 for %c8] : i32 -> %v27 as !stream.resource<transient>{%c32}
    %v31 = stream.async.fill %v5, %v30[%c8 to %c16 for %c8] : i32 -> %v30 as !stream.resource<transient>{%c32}
    scf.yield %v31 : !stream.resource<transient>
  }
  %v32 = stream.async.fill %seven, %v25[%c12 to %c16 for %c4] : i32 -> %v25 as !stream.resource<transient>{%c32}
  %v33 = stream.async.dispatch @kernels::@k2(%v7[%c0 to %c16 for %c16], %v32[%c8 to %c16 for %c8]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> %v7{%c32}
  %v34 = stream.async.dispatch @kernels::@k3(%v13[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
  %v35 = stream.async.fill %v6, %v2[%c4 to %c12 for %c8] : i32 -> %v2 as !stream.resource<transient>{%c16}
  %v36 = stream.async.transfer %b : !stream.resource<transient>{%c16} -> !stream.resource<staging>{%c16}
  %v37 = stream.async.load %v36[%c4] : !stream.resource<staging>{%c16} -> i32
  %v38 = arith.trunci %v37 : i32 to i1
  %v39, %v40 = stream.timepoint.barrier %v35 : !stream.resource<transient>{%c16} => !stream.timepoint
  %v41, %v42 = stream.timepoint.barrier %v34 : !stream.resource<transient>{%c32} => !stream.timepoint
  %v43, %v44 = stream.timepoint.barrier %v33 : !stream.resource<transient>{%c32} => !stream.timepoint
  %v45, %v46 = stream.timepoint.barrier %v12 : !stream.resource<transient>{%c32} => !stream.timepoint
  %v47 = stream.timepoint.join max(%v40, %v42, %v44, %v46) => !stream.timepoint
  stream.timepoint.chain_external %v47 => (%signal : !hal.fence)
  util.return %v39, %v41, %v43, %v45, %v37 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
}
