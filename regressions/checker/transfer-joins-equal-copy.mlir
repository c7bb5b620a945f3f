// weir-regression: 1
// target: checker
// compiler: weir
// fault: A transfer was moved to a device that had an equal copy, and that was once proved.
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !util.buffer, %arg7: i64) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c16}
    %1 = stream.async.clone on(#hal.device.affinity<@device1>) %0 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %2 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k0(%1[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> %1{%c16}
    %3 = stream.async.copy on(#hal.device.affinity<@device1>) %arg0[%c0 to %c8], %2[%c0 to %c8], %c8 : !stream.resource<transient>{%c32} -> %2 as !stream.resource<transient>{%c16}
    %4 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k1(%3[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
    %5 = arith.select %arg5, %3, %0 : !stream.resource<transient>
    %6 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k2(%3[%c0 to %c16 for %c16], %4[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}, i32) -> %3{%c16}
    %7 = stream.async.clone on(#hal.device.affinity<@device1>) %6 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %8 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k3(%arg1[%c0 to %c16 for %c16], %7[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
    %9 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k4(%8[%c0 to %c32 for %c32], %6[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, i32) -> %8{%c32}
    %10 = stream.async.clone on(#hal.device.affinity<@device1>) %9 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %11 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k5(%10[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %10{%c32}
    %12 = stream.async.clone on(#hal.device.affinity<@device1>) %6 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %13 = stream.async.transfer %4 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device1>) !stream.resource<transient>{%c32}
    %14 = stream.resource.subview %13[%c8] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %15 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k6(%12[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, i32) -> %12{%c16}
    %16 = stream.async.update on(#hal.device.affinity<@device1>) %7, %15[%c0 to %c16] : !stream.resource<transient>{%c16} -> %15 as !stream.resource<transient>{%c16}
    %17 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c16}
    %18 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k7(%14[%c0 to %c16 for %c16], %16[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
    %19 = stream.async.splat on(#hal.device.affinity<@device0>) %arg3 : i32 -> !stream.resource<transient>{%c16}
    %20 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k8(%11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %11{%c32}
    %21 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k9(%19[%c0 to %c16 for %c16], %9[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
    %22 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k10(%arg0[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, i32) -> %arg0{%c32}
    %23 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k11(%17[%c0 to %c16 for %c16], %18[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
    %24 = stream.async.fill on(#hal.device.affinity<@device1>) %c7_i32, %23[%c0 to %c32 for %c32] : i32 -> %23 as !stream.resource<transient>{%c32}
    %25 = stream.async.clone on(#hal.device.affinity<@device1>) %20 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %26 = stream.async.splat on(#hal.device.affinity<@device1>) %arg3 : i32 -> !stream.resource<transient>{%c32}
    %27 = arith.select %arg4, %24, %21 : !stream.resource<transient>
    %28 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k12(%27[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %27{%c32}
    %29 = stream.async.transfer on(#hal.device.affinity<@device0>) %26 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device1>) !stream.resource<transient>{%c32}
    util.return %29, %28, %25, %22, %16, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
