module {
  util.global private mutable @g0 : !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: !hal.fence) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg3 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %g0 = util.global.load @g0 : !stream.resource<transient>
    %2 = scf.for %arg4 = %c0 to %arg2 step %c1 iter_args(%arg5 = %g0) -> (!stream.resource<transient>) {
      %3 = stream.async.dispatch @kernels::@k5(%g0[%c8 to %c16 for %c8]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      scf.yield %3 : !stream.resource<transient>
    }
    util.return %2, %arg1 : !stream.resource<transient>, !stream.resource<transient>
  }
}
