// weir-regression: 1
// target: prove
// compiler: weir
// fault: A barrier took over the await of a parameter read into storage that may be a global's.
util.global private mutable @g0 : !stream.resource<transient>
util.global private mutable @g1 : !stream.resource<transient>
util.global private mutable @count : i32
util.func private @launch(!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %device: !hal.device, %wait: !hal.fence, %signal: !hal.fence, %key: !util.buffer, %at: i64) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %size = arith.addi %n, %c16 : index
  %v0 = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %v1 = stream.timepoint.await %v0 => %a : !stream.resource<transient>{%c32}
  %v2 = stream.async.dispatch @kernels::@k0(%b[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%size}) -> %b{%size}
  %v3 = stream.async.dispatch @kernels::@k1(%v1[%c4 to %c12 for %c8], %v2[%c0 to %size for %size]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%size}) -> !stream.resource<transient>{%c16}
  %v4 = stream.async.update %v3, %v2[%c0 to %c16] : !stream.resource<transient>{%c16} -> %v2 as !stream.resource<transient>{%size}
  %v5 = util.global.load @count : i32
  %v6 = stream.async.dispatch @kernels::@k2(%v1[%c8 to %c16 for %c8]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  %v7 = stream.async.splat %x : i32 -> !stream.resource<transient>{%c16}
  %v8 = util.global.load @count : i32
  %v9 = arith.select %p, %v4, %v4 : !stream.resource<transient>
  %v10 = stream.async.clone %v9 : !stream.resource<transient>{%size} -> !stream.resource<transient>{%size}
  %v11 = util.global.load @g0 : !stream.resource<transient>
  %v12 = stream.async.fill %seven, %v1[%c12 to %c16 for %c4] : i32 -> %v1 as !stream.resource<transient>{%c32}
  %v13 = stream.async.slice %v6[%c0 to %c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
  %v14, %v15 = scf.for %v16 = %c0 to %c0 step %c1 iter_args(%v17 = %v7, %v18 = %v10) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %v19 = stream.async.transfer %v10 : !stream.resource<transient>{%size} -> !stream.resource<staging>{%size}
    %v20 = stream.async.load %v19[%c12] : !stream.resource<staging>{%size} -> i32
    %v21 = arith.trunci %v20 : i32 to i1
    %v22 = arith.addi %v20, %v8 : i32
    scf.yield %v17, %v10 : !stream.resource<transient>, !stream.resource<transient>
  }
  %v23 = stream.async.dispatch @kernels::@k3(%v13[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> %v13{%c16}
  %v24, %v25 = scf.for %v26 = %c0 to %c0 step %c1 iter_args(%v27 = %v14, %v28 = %v9) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %v29 = stream.async.transfer %v23 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %v30 = stream.async.splat await(%v0) %seven : i32 -> !stream.resource<transient>{%c16}
    %v31 = stream.async.dispatch @kernels::@k4(%v10[%c0 to %size for %size]) : (!stream.resource<transient>{%size}) -> !stream.resource<transient>{%c16}
    scf.yield %v31, %v15 : !stream.resource<transient>, !stream.resource<transient>
  }
  %v32 = stream.async.dispatch @kernels::@k5(%v12[%c8 to %c16 for %c8]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  %v33 = stream.async.splat %v5 : i32 -> !stream.resource<transient>{%c16}
  %v34 = arith.select %p, %v33, %v24 : !stream.resource<transient>
  %v35 = stream.async.slice %v4[%c0 to %c16] : !stream.resource<transient>{%size} -> !stream.resource<transient>{%c16}
  %v36 = stream.async.dispatch @kernels::@k6(%v11[%c0 to %c32 for %c32], %v32[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
  %v37 = stream.async.dispatch @kernels::@k7(%v25[%c0 to %size for %size], %v24[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%size}, !stream.resource<transient>{%c16}) -> %v25{%size}
  %v38, %v39 = stream.async.parameter.read %key[%at] -> %v37[%c0 to %c16 for %c16] : !stream.resource<transient>{%size} => !stream.timepoint
  %v40 = stream.timepoint.await %v39 => %v38 : !stream.resource<transient>{%size}
  %v41, %v42 = stream.timepoint.barrier %v40 : !stream.resource<transient>{%size} => !stream.timepoint
  %v43, %v44 = stream.timepoint.barrier %v36 : !stream.resource<transient>{%c16} => !stream.timepoint
  %v45, %v46 = stream.timepoint.barrier %v35 : !stream.resource<transient>{%c16} => !stream.timepoint
  %v47, %v48 = stream.timepoint.barrier %v34 : !stream.resource<transient>{%c16} => !stream.timepoint
  %v49 = stream.timepoint.join max(%v42, %v44, %v46, %v48) => !stream.timepoint
  stream.timepoint.chain_external %v49 => (%signal : !hal.fence)
  util.return %v41, %v43, %v45, %v47, %v8 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
}
