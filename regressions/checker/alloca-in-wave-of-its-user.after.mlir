// expect: refuted race
module {
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel) -> (!stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %results, %result_timepoint = stream.async.execute await(%0) => with(%arg0 as %arg10: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
      %11 = stream.async.clone %arg10 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %12 = stream.async.concurrent with(%11 as %arg11: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
        %13 = stream.async.alloca : !stream.resource<transient>{%c32}
        %14 = stream.async.dispatch @kernels::@k0(%13[%c0 to %c32 for %c32], %arg11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
        stream.yield %14 : !stream.resource<transient>{%c32}
      }
      stream.yield %12 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %1 = stream.timepoint.export %result_timepoint => (!hal.fence)
    %2 = hal.fence.join at([%arg7, %1]) flags("None") -> !hal.fence
    %3 = util.call @launch(%results, %2, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %4 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
    %5 = stream.timepoint.await %4 => %3 : !stream.resource<transient>{%c32}
    %6 = stream.resource.subview %5[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %results_0, %result_timepoint_1 = stream.async.execute await(%4) => with(%6 as %arg10: !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32} {
      %11:2 = stream.async.dispatch @kernels::@k2[%arg2](%arg10[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32})
      stream.yield %11#1 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %7 = scf.if %arg4 -> (!stream.resource<transient>) {
      %results_5, %result_timepoint_6 = stream.async.execute await(%result_timepoint_1) => with(%results_0 as %arg10: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16} {
        %12 = stream.async.alloca : !stream.resource<transient>{%c32}
        %13 = stream.async.dispatch @kernels::@k6(%arg10[%c0 to %c32 for %c32], %12[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
        stream.yield %13 : !stream.resource<transient>{%c16}
      } => !stream.timepoint
      %11 = stream.timepoint.await %result_timepoint_6 => %results_5 : !stream.resource<transient>{%c16}
      scf.yield %11 : !stream.resource<transient>
    } else {
      scf.yield %6 : !stream.resource<transient>
    }
    %results_2:2, %result_timepoint_3 = stream.async.execute await(%4) => with(%7 as %arg10: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) {
      %11:2 = stream.async.dispatch @kernels::@k8[%arg2](%arg10[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32})
      stream.yield %11#0, %11#1 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %8 = stream.timepoint.await %result_timepoint_3 => %results_2#1 : !stream.resource<transient>{%c32}
    %9 = scf.if %arg4 -> (!stream.resource<transient>) {
      scf.yield %8 : !stream.resource<transient>
    } else {
      %11 = stream.timepoint.join max(%result_timepoint_3, %result_timepoint) => !stream.timepoint
      %results_5, %result_timepoint_6 = stream.async.execute await(%11) => with(%results_2#0 as %arg10: !stream.resource<transient>{%c32}, %results as %arg11: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
        %14 = stream.async.dispatch @kernels::@k10(%arg10[%c0 to %c32 for %c32], %arg11[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
        stream.yield %14 : !stream.resource<transient>{%c32}
      } => !stream.timepoint
      %12 = stream.timepoint.await %result_timepoint_6 => %results_5 : !stream.resource<transient>{%c32}
      %13 = scf.if %arg4 -> (!stream.resource<transient>) {
        %results_7, %result_timepoint_8 = stream.async.execute with() -> !stream.resource<transient>{%c32} {
          %cst = stream.async.constant : !stream.resource<transient>{%c32} = dense<3> : tensor<32xi8>
          stream.yield %cst : !stream.resource<transient>{%c32}
        } => !stream.timepoint
        %14 = scf.if %arg4 -> (!stream.resource<transient>) {
          cf.assert %arg5, "check 32"
          %15 = stream.timepoint.join max(%0, %result_timepoint_8) => !stream.timepoint
          %results_9, %result_timepoint_10 = stream.async.execute await(%15) => with(%arg0 as %arg10: !stream.resource<transient>{%c32}, %results_7 as %arg11: !stream.resource<transient>{%c32}) -> %results_7{%c32} {
            %17 = stream.async.clone %arg10 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
            %18 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %17[%c0 to %c16 for %c16], %arg11[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %arg11 as !stream.resource<transient>{%c32}
            stream.yield %18 : !stream.resource<transient>{%c32}
          } => !stream.timepoint
          %16 = stream.timepoint.await %result_timepoint_10 => %results_9 : !stream.resource<transient>{%c32}
          scf.yield %16 : !stream.resource<transient>
        } else {
          scf.yield %12 : !stream.resource<transient>
        }
        scf.yield %14 : !stream.resource<transient>
      } else {
        scf.yield %12 : !stream.resource<transient>
      }
      scf.yield %13 : !stream.resource<transient>
    }
    %result, %result_timepoint_4 = stream.timepoint.barrier %9 : !stream.resource<transient>{%c32} => !stream.timepoint
    %10 = stream.timepoint.join max(%result_timepoint_4) => !stream.timepoint
    stream.timepoint.chain_external %10 => (%arg8 : !hal.fence)
    util.return %result, %arg3 : !stream.resource<transient>, i32
  }
}
