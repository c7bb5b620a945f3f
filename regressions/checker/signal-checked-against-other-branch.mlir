// weir-regression: 1
// target: checker
// compiler: weir
// fault: In the first branch the callee's fence is signalled before the output is written.
util.func private @get_fence() -> !hal.fence
util.func public @f(%a: !stream.resource<external>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  scf.if %c {
    %p = util.call @get_fence() : () -> !hal.fence
    stream.timepoint.chain_external %t => (%p : !hal.fence)
  } else {
    %q = util.call @get_fence() : () -> !hal.fence
    stream.timepoint.chain_external %t => (%q : !hal.fence)
  }
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  util.return
}
