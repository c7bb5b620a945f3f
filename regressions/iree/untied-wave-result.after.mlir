// expect: refuted undefined
module {
  util.func public @main(%arg0: i32, %arg1: i32) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %0:3 = stream.resource.pack slices({
      [0, 0] = %c16,
      [0, 0] = %c16
    }) : index
    %result, %result_timepoint = stream.resource.alloca uninitialized : !stream.resource<transient>{%0#0} => !stream.timepoint
    %1 = stream.resource.subview %result[%0#1] : !stream.resource<transient>{%0#0} -> !stream.resource<transient>{%c16}
    %2 = stream.resource.subview %result[%0#2] : !stream.resource<transient>{%0#0} -> !stream.resource<transient>{%c16}
    %c0_0 = arith.constant 0 : index
    %3:2 = stream.resource.pack slices({
      [0, 1] = %c16
    }) : index
    %result_1, %result_timepoint_2 = stream.resource.alloca uninitialized : !stream.resource<transient>{%3#0} => !stream.timepoint
    %4 = stream.timepoint.join max(%result_timepoint, %result_timepoint_2) => !stream.timepoint
    %5 = stream.cmd.execute await(%4) => with(%1 as %arg2: !stream.resource<transient>{%c16}, %2 as %arg3: !stream.resource<transient>{%c16}, %result_1 as %arg4: !stream.resource<transient>{%3#0}) {
      stream.cmd.fill %arg0, %arg4[%3#1 for %c16] : i32 -> !stream.resource<transient>{%3#0}
      stream.cmd.concurrent {
        stream.cmd.fill %arg1, %arg4[%3#1 for %c8] : i32 -> !stream.resource<transient>{%3#0}
        stream.cmd.fill %arg1, %arg3[%c0_0 for %c16] : i32 -> !stream.resource<transient>{%c16}
      }
    } => !stream.timepoint
    %6 = stream.resource.dealloca await(%5) => %result_1 : !stream.resource<transient>{%3#0} => !stream.timepoint
    %7 = stream.timepoint.join max(%6, %5) => !stream.timepoint
    %8:2 = stream.timepoint.await %7 => %1, %2 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}
    util.return %8#0, %8#1 : !stream.resource<transient>, !stream.resource<transient>
  }
}
