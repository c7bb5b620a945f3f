// expect: unknown
util.func private @input_buffer() -> !hal.buffer_view
util.func private @work(%w: !hal.fence, %s: !hal.fence)
util.func public @f(%d: !hal.device, %k: index, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %v = util.call @input_buffer() : () -> !hal.buffer_view
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %last = scf.for %i = %c0 to %k step %c1 iter_args(%t = %now) -> !stream.timepoint {
    %w = stream.timepoint.export %t => (!hal.fence)
    %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
    util.call @work(%w, %f) : (!hal.fence, !hal.fence) -> ()
    %u = stream.timepoint.import %f : (!hal.fence) => !stream.timepoint
    scf.yield %u : !stream.timepoint
  }
  %e = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %j = stream.timepoint.join max(%e, %last) => !stream.timepoint
  stream.timepoint.chain_external %j => (%done : !hal.fence)
  util.return
}
