// weir-regression: 1
// target: checker
// compiler: weir
// fault: A clone of a buffer is moved above the host store into that buffer.
util.func public @clone_moved_above_buffer_store(%buffer: !hal.buffer, %x: i32) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  "hal.buffer.store"(%x, %buffer, %c0) : (i32, !hal.buffer, index) -> ()
  %a = stream.tensor.import %buffer : !hal.buffer -> tensor<32xi32> in !stream.resource<external>{%n}
  %r = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
