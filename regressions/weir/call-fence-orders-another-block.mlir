// weir-regression: 1
// target: prove
// compiler: weir
// fault: race: work took over the wait for a call's fence, and another block wrote what the call reads
util.func private @launch(%in: !stream.resource<transient>, %wait: !hal.fence, %signal: !hal.fence) -> !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %p: i1, %wait: !hal.fence, %done: !hal.fence, %out: !hal.fence) -> !stream.resource<transient> {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %made = util.call @launch(%a, %wait, %done) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
  %reached = stream.timepoint.import %done : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await %reached => %made : !stream.resource<transient>{%c32}
  %x = stream.async.dispatch @kernels::@k(%ready[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  cf.cond_br %p, ^left, ^right
^left:
  %z = stream.async.dispatch @kernels::@k(%x[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  util.return %z : !stream.resource<transient>
^right:
  %y = stream.async.dispatch @kernels::@k(%a[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %a{%c32}
  util.return %y : !stream.resource<transient>
}
