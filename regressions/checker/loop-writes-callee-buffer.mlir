// weir-regression: 1
// target: checker
// compiler: weir
// fault: The first signal no longer waits for the loop that writes the first half of a callee's buffer.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @buffer() -> !hal.buffer_view
util.func public @f(%k: index, %s1: !hal.fence, %s2: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %now = stream.timepoint.immediate => !t
  %v = util.call @buffer() : () -> !hal.buffer_view
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  %t1 = scf.for %i = %c0 to %k step %c1 iter_args(%p = %now) -> !t {
    %u = stream.cmd.execute await(%p) => with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !r{%n} } => !t
    scf.yield %u : !t
  }
  stream.timepoint.chain_external %t1 => (%s1 : !hal.fence)
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !r{%n}) { stream.cmd.fill %two, %x[%h for %h] : i32 -> !r{%n} } => !t
  stream.timepoint.chain_external %t2 => (%s2 : !hal.fence)
  util.return
}
