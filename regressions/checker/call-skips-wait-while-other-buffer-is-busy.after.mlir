// expect: unknown
util.func private @front() -> !hal.buffer_view
util.func private @back() -> !hal.buffer_view
util.func private @run()
util.func public @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %v = util.call @front() : () -> !hal.buffer_view
  %w = util.call @back() : () -> !hal.buffer_view
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %b = stream.tensor.import %w : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %t = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %u = stream.cmd.execute await(%now) => with(%b as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %two, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  util.call @run() : () -> ()
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  %q = stream.timepoint.await sync %u => %b : !stream.resource<external>{%n}
  util.return
}
