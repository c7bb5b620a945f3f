// weir-regression: 1
// target: prove
// compiler: weir
// fault: race: work took over the wait for an argument's fence, and another block read the argument
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %p: i1, %wait: !hal.fence, %done: !hal.fence, %out: !hal.fence) -> !stream.resource<transient> {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %reached = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await %reached => %a : !stream.resource<transient>{%c32}
  %x = stream.async.dispatch @kernels::@k(%ready[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  cf.cond_br %p, ^left, ^right
^left:
  %z = stream.async.dispatch @kernels::@k(%x[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  util.return %z : !stream.resource<transient>
^right:
  %y = stream.async.dispatch @kernels::@k(%a[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  util.return %y : !stream.resource<transient>
}
