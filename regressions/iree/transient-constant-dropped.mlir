// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A transient constant gets storage, but not its bytes.
// tool-pipeline: builtin.module(iree-stream-schedule-allocation)
!r = !stream.resource<transient>
util.func public @main() -> !r {
  %c4 = arith.constant 4 : index
  %result, %done = stream.async.execute with() -> !r{%c4} {
    %bytes = stream.async.constant : !r{%c4} = dense<[1, 2, 3, 4]> : tensor<4xi8>
    stream.yield %bytes : !r{%c4}
  } => !stream.timepoint
  %ready = stream.timepoint.await %done => %result : !r{%c4}
  util.return %ready : !r
}
