// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A wave fills its operand in place, and the untied result gets other storage.
// tool-pipeline: builtin.module(iree-stream-schedule-allocation)
!r = !stream.resource<transient>
util.func public @main(%old: i32, %new: i32) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %results:2, %done = stream.async.execute with() -> (!r{%c16}, !r{%c16}) {
    %buffer = stream.async.splat %old : i32 -> !r{%c16}
    %wave:2 = stream.async.concurrent with(%buffer as %target: !r{%c16}) -> (!r{%c16}, !r{%c16}) {
      %filled = stream.async.fill %new, %target[%c0 to %c8 for %c8] : i32 -> %target as !r{%c16}
      %other = stream.async.splat %new : i32 -> !r{%c16}
      stream.yield %filled, %other : !r{%c16}, !r{%c16}
    }
    stream.yield %wave#0, %wave#1 : !r{%c16}, !r{%c16}
  } => !stream.timepoint
  %ready:2 = stream.timepoint.await %done => %results#0, %results#1 : !r{%c16}, !r{%c16}
  util.return %ready#0, %ready#1 : !r, !r
}
