// expect: unknown
util.func public @f(%b: !hal.buffer) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %s = "hal.buffer.subspan"(%b, %c0, %n) : (!hal.buffer, index, index) -> !hal.buffer
  %x = stream.tensor.import %b : !hal.buffer -> tensor<32xi32> in !stream.resource<external>{%n}
  %y = stream.tensor.import %s : !hal.buffer -> tensor<32xi32> in !stream.resource<external>{%n}
  %r = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %w = stream.async.fill %one, %y[%c0 to %n for %n] : i32 -> %y as !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
