// expect: refuted undefined
module {
  util.func public @main() -> !stream.resource<transient> {
    %c4 = arith.constant 4 : index
    %result, %result_timepoint = stream.resource.alloca uninitialized : !stream.resource<transient>{%c4} => !stream.timepoint
    %c0 = arith.constant 0 : index
    %0 = stream.cmd.execute await(%result_timepoint) => with(%result as %arg0: !stream.resource<transient>{%c4}) {
    } => !stream.timepoint
    %1 = stream.timepoint.await %0 => %result : !stream.resource<transient>{%c4}
    util.return %1 : !stream.resource<transient>
  }
}
