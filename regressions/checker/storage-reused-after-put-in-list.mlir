// weir-regression: 1
// target: checker
// compiler: weir
// fault: A clone is dropped, so a tensor that is already in the caller's list is overwritten.
util.func public @f(%list: !util.list<!hal.buffer_view>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  %v = stream.tensor.export %x : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  "util.list.set"(%list, %c0, %v) : (!util.list<!hal.buffer_view>, index, !hal.buffer_view) -> ()
  %c = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@step(%c[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %c{%n}
  util.return %r : !stream.resource<external>
}
