// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A region that takes over the await of an operand loses the wait that it had.
// tool-pipeline: canonicalize
!r = !stream.resource<external>
util.func public @main(%n: index) -> !r {
  %c0 = arith.constant 0 : index
  %a, %a_done = stream.async.execute with() -> !r{%n} {
    %made = stream.async.dispatch @kernels::@first() : () -> !r{%n}
    stream.yield %made : !r{%n}
  } => !stream.timepoint
  %b, %b_done = stream.async.execute with() -> !r{%n} {
    %made = stream.async.dispatch @kernels::@second() : () -> !r{%n}
    stream.yield %made : !r{%n}
  } => !stream.timepoint
  %b_ready = stream.timepoint.await %b_done => %b : !r{%n}
  %sum, %done = stream.async.execute await(%a_done) => with(%a as %x: !r{%n}, %b_ready as %y: !r{%n}) -> !r{%n} {
    %made = stream.async.dispatch @kernels::@add(%x[%c0 to %n for %n], %y[%c0 to %n for %n]) : (!r{%n}, !r{%n}) -> !r{%n}
    stream.yield %made : !r{%n}
  } => !stream.timepoint
  %result = stream.timepoint.await %done => %sum : !r{%n}
  util.return %result : !r
}
