// weir-regression: 1
// target: checker
// compiler: weir
// fault: The write to a buffer that a callee lent sinks below the call that uses it.
util.func private @input_buffer() -> !hal.buffer_view
util.func private @run()
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %v = util.call @input_buffer() : () -> !hal.buffer_view
  %x = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !stream.resource<staging>{%n}
  stream.resource.store %one, %x[%c0] : i32 -> !stream.resource<staging>{%n}
  util.call @run() : () -> ()
  util.return
}
