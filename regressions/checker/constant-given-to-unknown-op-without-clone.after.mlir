// expect: unknown
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %b = util.buffer.constant : !util.buffer = dense<1> : tensor<32xi32>
  %x = stream.tensor.import %b : !util.buffer -> tensor<32xi32> in !stream.resource<external>{%n}
  %v = stream.tensor.export %x : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer
  "hal.buffer.store"(%two, %v, %c0) : (i32, !hal.buffer, index) -> ()
  util.return
}
