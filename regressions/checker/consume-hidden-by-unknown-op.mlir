// weir-regression: 1
// target: checker
// compiler: weir
// fault: A borrowed import now consumes the buffer of the caller; an unknown op that is given it afterwards hides this.
util.func public @f(%view: !hal.buffer_view, %list: !util.list<!hal.buffer_view>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = stream.tensor.import %view : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  "util.list.set"(%list, %c0, %view) : (!util.list<!hal.buffer_view>, index, !hal.buffer_view) -> ()
  util.return %r : !stream.resource<external>
}
