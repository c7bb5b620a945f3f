// expect: refuted race
module {
  util.func public @main(%arg0: index) -> !stream.resource<external> {
    %c0 = arith.constant 0 : index
    %results, %result_timepoint = stream.async.execute with() -> !stream.resource<external>{%arg0} {
      %1 = stream.async.dispatch @kernels::@first() : () -> !stream.resource<external>{%arg0}
      stream.yield %1 : !stream.resource<external>{%arg0}
    } => !stream.timepoint
    %results_0, %result_timepoint_1 = stream.async.execute with() -> !stream.resource<external>{%arg0} {
      %1 = stream.async.dispatch @kernels::@second() : () -> !stream.resource<external>{%arg0}
      stream.yield %1 : !stream.resource<external>{%arg0}
    } => !stream.timepoint
    %results_2, %result_timepoint_3 = stream.async.execute await(%result_timepoint_1) => with(%results as %arg1: !stream.resource<external>{%arg0}, %results_0 as %arg2: !stream.resource<external>{%arg0}) -> !stream.resource<external>{%arg0} {
      %1 = stream.async.dispatch @kernels::@add(%arg1[%c0 to %arg0 for %arg0], %arg2[%c0 to %arg0 for %arg0]) : (!stream.resource<external>{%arg0}, !stream.resource<external>{%arg0}) -> !stream.resource<external>{%arg0}
      stream.yield %1 : !stream.resource<external>{%arg0}
    } => !stream.timepoint
    %0 = stream.timepoint.await %result_timepoint_3 => %results_2 : !stream.resource<external>{%arg0}
    util.return %0 : !stream.resource<external>
  }
}

