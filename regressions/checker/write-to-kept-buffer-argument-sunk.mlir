// weir-regression: 1
// target: checker
// compiler: weir
// fault: An unknown op keeps the buffer argument, and AFTER fills it only after the op that reads it.
util.func public @f(%b: !hal.buffer_view, %list: !util.list<!hal.buffer_view>) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  "util.list.set"(%list, %c0, %b) : (!util.list<!hal.buffer_view>, index, !hal.buffer_view) -> ()
  %a = stream.tensor.import %b : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %t1 = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t1 => %a : !stream.resource<external>{%n}
  "test.print_list"(%list) : (!util.list<!hal.buffer_view>) -> ()
  util.return
}
