// expect: refuted dominance
"builtin.module"() ({
  "util.func"() <{function_type = (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>, sym_name = "launch", sym_visibility = "private", tied_operands = [-1 : index]}> ({
  }) : () -> ()
  "util.func"() <{function_type = (i1, !hal.fence, !stream.resource<transient>, !stream.resource<transient>, index, !hal.fence, !stream.resource<transient>, !stream.resource<transient>) -> (), sym_name = "main", sym_visibility = "public"}> ({
  ^bb0(%arg0: i1, %arg1: !hal.fence, %arg2: !stream.resource<transient>, %arg3: !stream.resource<transient>, %arg4: index, %arg5: !hal.fence, %arg6: !stream.resource<transient>, %arg7: !stream.resource<transient>):
    %0:2 = "stream.async.execute"(%arg4) <{operandSegmentSizes = array<i32: 0, 0, 1, 0>, tied_operands = []}> ({
      %4 = "stream.async.dispatch"(%arg4) <{entry_points = [@kernels::@k1], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 1>, tied_operands = [-1 : index]}> : (index) -> !stream.resource<transient>
      "stream.yield"(%4, %arg4) : (!stream.resource<transient>, index) -> ()
    }) : (index) -> (!stream.resource<transient>, !stream.timepoint)
    "cf.cond_br"(%arg0)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    %1 = "stream.timepoint.await"(%0#0, %arg4, %3) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (!stream.resource<transient>, index, !stream.timepoint) -> !stream.resource<transient>
    %2 = "util.call"(%1, %arg1, %arg5) <{callee = @launch, tied_operands = [-1 : index]}> {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %3 = "stream.timepoint.import"(%arg5) : (!hal.fence) -> !stream.timepoint
    "cf.br"()[^bb2] : () -> ()
  ^bb2:  // 2 preds: ^bb0, ^bb1
    "util.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
