// weir-regression: 1
// target: fold
// compiler: weir
// fault: placement: folds: work runs on another device
// weir-choices v1: C6A45CC01FF55943F2715B272EABDADA55A812CA39AD1AE35C70E7C0A100FBCE0FBEDBF16608D02CD9A2B5A6812C36F2EFECF04B0DB45D755DB8B734501786AC182E85813625AB12E12F5CFA000B68947B599B9B1CB61D5B3BC4A6636284544DC56FC86BC435F82A69C8C088EF34984D60D3984C24BAE1B4E2B09C5006F094E6A15B191ECE7E9B4BF8BFEB9B4BF8BFEBDD52BABD8ADC7BC3297E8EE008C94AB8E2519DF020F681A4174A15862AC96E200B6B2F8DD1059E402C34072B009E8F685399CC0F94DE4C63D7FA76D496A7191940010000090000000000000015000000FDA48C5D176D775A925FF1E0BBB1D5FB9E07BBE0E0C701CC624F3753C0B86E7332557C80FED599CC18D741F3AB6A21174A0225707C2D6BA3D43103E58CC0CE8E4644722AF0FF882B6028DF683EE6C9A1749C5BBE70B900A24D761AE2A0A649C3FF846A3FBDCAF52BC69C0140C7D89745830EE8DD37E56D967275F84C8B65963FB0C5AADDF705C794E8CAA1B57E24B0AF0EC3437BA88D0DD93FAD8DC9847E4A81C0E948B7E38F50CF38C5C2516915F03E9E07BBE0E0C701CC624F3753C0B86E7332557C80FED599CC18D741F3AB6A2117C1345AF3AE6DBBDA58CD2F71760BEA21F887F48CA337B2BAFE2325738E78C647
util.global private @device0 : !hal.device
util.global private @device1 : !hal.device
util.global private @device2 : !hal.device
util.global private @device3 : !hal.device
util.global private @device4 : !hal.device
util.global private @device5 : !hal.device
util.global private @device6 : !hal.device
util.global private @device7 : !hal.device
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %key: !util.buffer, %at: i64) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %size = arith.addi %n, %c16 : index
  %v0 = stream.async.clone on(#hal.device.affinity<@device0, [0]>) %a : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v1 = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %seven, %v0[%c0 to %c32 for %c32] : i32 -> %v0 as !stream.resource<transient>{%c32}
  %v2 = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %x, %v1[%c0 to %c32 for %c32] : i32 -> %v1 as !stream.resource<transient>{%c32}
  %v3 = stream.async.clone on(#hal.device.affinity<@device0, [0]>) %a : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
  %v4 = stream.async.transfer %v3 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0, [0]>) -> to(#hal.device.affinity<@device0, [0]>) !stream.resource<staging>{%c32}
  %v5 = stream.async.load %v4[%c4] : !stream.resource<staging>{%c32} -> f32
  %v6 = arith.bitcast %v5 : f32 to i32
  %v7 = stream.async.cast %v2 : !stream.resource<transient>{%c32} -> !stream.resource<*>{%c32}
  %v8 = stream.async.cast %v7 : !stream.resource<*>{%c32} -> !stream.resource<transient>{%c32}
  %v9 = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %v6, %v2[%c0 to %c32 for %c32] : i32 -> %v2 as !stream.resource<transient>{%c32}
  %v10 = stream.async.dispatch on(#hal.device.affinity<@device0, [0]>) @kernels::@k0(%v9[%c0 to %c32 for %c32], %a[%c0 to %c32 for %c32], %seven) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, i32) -> %v9{%c32}
  %v11 = stream.async.dispatch on(#hal.device.affinity<@device0, [0]>) @kernels::@k1(%v10[%c0 to %c32 for %c32], %b[%c0 to %size for %size]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%size}) -> !stream.resource<transient>{%c16}
  %v12 = stream.async.clone on(#hal.device.affinity<@device0, [0]>) %v11 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
  %v13 = stream.async.splat on(#hal.device.affinity<@device2, [0]>) %v6 : i32 -> !stream.resource<transient>{%size}
  %v14 = stream.async.splat on(#hal.device.affinity<@device1, [0]>) %seven : i32 -> !stream.resource<transient>{%c32}
  %v15 = scf.for %v16 = %c0 to %n step %c1 iter_args(%v17 = %v14) -> (!stream.resource<transient>) {
    %v18 = stream.async.transfer %v13 : !stream.resource<transient>{%size} from(#hal.device.affinity<@device2, [0]>) -> to(#hal.device.affinity<@device2, [0]>) !stream.resource<staging>{%size}
    %v19 = stream.async.load %v18[%c0] : !stream.resource<staging>{%size} -> i32
    %v20 = arith.trunci %v19 : i32 to i1
    %v21 = arith.addi %v19, %x : i32
    scf.yield %v17 : !stream.resource<transient>
  }
  %v22 = stream.async.fill on(#hal.device.affinity<@device0>) %v6, %v15[%c0 to %c8 for %c8] : i32 -> %v15 as !stream.resource<transient>{%c32}
  %v23 = stream.async.fill on(#hal.device.affinity<@device0>) %v6, %v22[%c8 to %c16 for %c8] : i32 -> %v22 as !stream.resource<transient>{%c32}
  %v24 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k2(%v23[%c0 to %c32 for %c32], %x) : (!stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c16}
  %v25, %v26 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k3[%n](%v24[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16})
  %v27 = arith.select %p, %v26, %v26 : !stream.resource<transient>
  %v28 = stream.async.transfer %v27 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c16}
  %v29 = stream.async.load %v28[%c8] : !stream.resource<staging>{%c16} -> i32
  %v30 = arith.trunci %v29 : i32 to i1
  %v31, %v32 = scf.for %v33 = %c0 to %n step %c1 iter_args(%v34 = %v23, %v35 = %b) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %v36 = stream.async.transfer %v27 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0, [1]>) !stream.resource<transient>{%c16}
    %v37 = stream.async.clone on(#hal.device.affinity<@device0>) %v24 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %v38 = stream.async.clone on(#hal.device.affinity<@device0>) %v37 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %v39 = stream.async.transfer %v38 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c16}
    %v40 = stream.async.load %v39[%c4] : !stream.resource<staging>{%c16} -> f32
    %v41 = arith.bitcast %v40 : f32 to i32
    scf.yield %v34, %v35 : !stream.resource<transient>, !stream.resource<transient>
  }
  %v42 = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %seven, %v12[%c0 to %c8 for %c8] : i32 -> %v12 as !stream.resource<transient>{%c16}
  %v43 = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %seven, %v42[%c8 to %c16 for %c8] : i32 -> %v42 as !stream.resource<transient>{%c16}
  %v44 = stream.async.clone on(#hal.device.affinity<@device1, [1]>) %v32 : !stream.resource<transient>{%size} -> !stream.resource<transient>{%size}
  %v45 = stream.async.transfer %v44 : !stream.resource<transient>{%size} from(#hal.device.affinity<@device1, [1]>) -> to(#hal.device.affinity<@device1, [1]>) !stream.resource<staging>{%size}
  %v46 = stream.async.load %v45[%c4] : !stream.resource<staging>{%size} -> f32
  %v47 = arith.bitcast %v46 : f32 to i32
  %v48 = stream.resource.subview %v32[%c0] : !stream.resource<transient>{%size} -> !stream.resource<transient>{%c16}
  util.return %v48, %v44, %v43, %v31, %v25, %v47 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
}
