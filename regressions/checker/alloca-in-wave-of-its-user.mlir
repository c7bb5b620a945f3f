// weir-regression: 1
// target: checker
// compiler: weir
// fault: An alloca is put in one wave with the kernel that reads it.
// merge ops into a wave
module {
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel) -> (!stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %2 = stream.async.alloca : !stream.resource<transient>{%c32}
    %3 = stream.async.clone %1 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %4 = stream.async.dispatch @kernels::@k0(%2[%c0 to %c32 for %c32], %3[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
    %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %5 = util.call @launch(%4, %arg7, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %6 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
    %7 = stream.timepoint.await %6 => %5 : !stream.resource<transient>{%c32}
    %8 = stream.resource.subview %7[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %9 = stream.async.dispatch @kernels::@k1(%2[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
    %10 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c32}
    %11:2 = stream.async.dispatch @kernels::@k2[%arg2](%8[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32})
    %12 = stream.async.dispatch @kernels::@k3(%7[%c0 to %c32 for %c32], %9[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c16}
    %13 = scf.if %arg4 -> (!stream.resource<transient>) {
      %17 = stream.async.dispatch @kernels::@k4(%11#0[%c0 to %c32 for %c32], %10[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      %18 = stream.async.dispatch @kernels::@k5(%11#0[%c0 to %c32 for %c32], %12[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
      %19 = stream.async.dispatch @kernels::@k6(%11#1[%c0 to %c32 for %c32], %2[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
      %20 = stream.async.dispatch @kernels::@k7(%17[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
      scf.yield %19 : !stream.resource<transient>
    } else {
      %cst = stream.async.constant : !stream.resource<transient>{%c32} = dense<1> : tensor<32xi8>
      scf.yield %8 : !stream.resource<transient>
    }
    %14:2 = stream.async.dispatch @kernels::@k8[%arg2](%13[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32})
    %15 = scf.if %arg4 -> (!stream.resource<transient>) {
      %17 = stream.async.transfer %7 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %18 = stream.async.dispatch @kernels::@k9(%1[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      %19 = stream.resource.subview %8[%c0] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      scf.yield %14#1 : !stream.resource<transient>
    } else {
      %17 = stream.async.dispatch @kernels::@k10(%14#0[%c0 to %c32 for %c32], %4[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
      %18 = scf.if %arg4 -> (!stream.resource<transient>) {
        %19 = stream.resource.subview %9[%c0] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
        %cst = stream.async.constant : !stream.resource<transient>{%c32} = dense<3> : tensor<32xi8>
        %20 = scf.if %arg4 -> (!stream.resource<transient>) {
          cf.assert %arg5, "check 32"
          %21 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %3[%c0 to %c16 for %c16], %cst[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %cst as !stream.resource<transient>{%c32}
          scf.yield %21 : !stream.resource<transient>
        } else {
          scf.yield %17 : !stream.resource<transient>
        }
        scf.yield %20 : !stream.resource<transient>
      } else {
        scf.yield %17 : !stream.resource<transient>
      }
      scf.yield %18 : !stream.resource<transient>
    }
    %result, %result_timepoint = stream.timepoint.barrier %15 : !stream.resource<transient>{%c32} => !stream.timepoint
    %16 = stream.timepoint.join max(%result_timepoint) => !stream.timepoint
    stream.timepoint.chain_external %16 => (%arg8 : !hal.fence)
    util.return %result, %arg3 : !stream.resource<transient>, i32
  }
}
