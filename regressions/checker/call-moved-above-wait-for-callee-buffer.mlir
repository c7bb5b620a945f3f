// weir-regression: 1
// target: checker
// compiler: weir
// fault: The call that uses a callee's buffer moves above the wait for the write to that buffer.
util.func private @input_buffer() -> !hal.buffer_view
util.func private @run()
util.func public @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %v = util.call @input_buffer() : () -> !hal.buffer_view
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %t = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  util.call @run() : () -> ()
  util.return
}
