// expect: unknown
module {
  util.func public @main(%arg0: index) -> (!stream.resource<external>, !stream.resource<external>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %results, %result_timepoint = stream.async.execute with() -> !stream.resource<external>{%c16} {
      %2 = stream.async.splat %c0_i32 : i32 -> !stream.resource<external>{%c16}
      stream.yield %2 : !stream.resource<external>{%c16}
    } => !stream.timepoint
    %results_0, %result_timepoint_1 = stream.async.execute await(%result_timepoint) => with(%results as %arg1: !stream.resource<external>{%c16}) -> !stream.resource<external>{%c16} {
      %2 = stream.async.clone %arg1 : !stream.resource<external>{%c16} -> !stream.resource<external>{%c16}
      stream.yield %2 : !stream.resource<external>{%c16}
    } => !stream.timepoint
    %results_2, %result_timepoint_3 = stream.async.execute with() -> !stream.resource<external>{%c16} {
      %2 = stream.async.splat %c0_i32 : i32 -> !stream.resource<external>{%c16}
      stream.yield %2 : !stream.resource<external>{%c16}
    } => !stream.timepoint
    %results_4, %result_timepoint_5 = stream.async.execute await(%result_timepoint_3) => with(%results_2 as %arg1: !stream.resource<external>{%c16}) -> !stream.resource<external>{%c16} {
      %2 = stream.async.clone %arg1 : !stream.resource<external>{%c16} -> !stream.resource<external>{%c16}
      stream.yield %2 : !stream.resource<external>{%c16}
    } => !stream.timepoint
    scf.for %arg1 = %c0 to %arg0 step %c1 {
      %results_6, %result_timepoint_7 = stream.async.execute await(%result_timepoint_3) => with(%results_2 as %arg2: !stream.resource<external>{%c16}) -> %results_2{%c16} {
        %4 = stream.async.fill %c1_i32, %arg2[%c0 to %c16 for %c16] : i32 -> %arg2 as !stream.resource<external>{%c16}
        stream.yield %4 : !stream.resource<external>{%c16}
      } => !stream.timepoint
      %2 = stream.timepoint.await sync %result_timepoint_7 => %results_6 : !stream.resource<external>{%c16}
      %results_8, %result_timepoint_9 = stream.async.execute await(%result_timepoint) => with(%results as %arg2: !stream.resource<external>{%c16}) -> %results{%c16} {
        %4 = stream.async.fill %c1_i32, %arg2[%c0 to %c16 for %c16] : i32 -> %arg2 as !stream.resource<external>{%c16}
        stream.yield %4 : !stream.resource<external>{%c16}
      } => !stream.timepoint
      %3 = stream.timepoint.await sync %result_timepoint_9 => %results_8 : !stream.resource<external>{%c16}
    }
    %0 = stream.timepoint.await %result_timepoint_1 => %results_0 : !stream.resource<external>{%c16}
    %1 = stream.timepoint.await %result_timepoint_5 => %results_4 : !stream.resource<external>{%c16}
    util.return %0, %1 : !stream.resource<external>, !stream.resource<external>
  }
}

