// expect: unknown
util.func public @f(%list: !util.list<!hal.buffer_view>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %a, %t = stream.resource.alloca uninitialized : !stream.resource<external>{%n} => !stream.timepoint
  %u = stream.cmd.execute await(%t) => with(%a as %y: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %y[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %x = stream.timepoint.await %u => %a : !stream.resource<external>{%n}
  %v = stream.tensor.export %x : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  "util.list.set"(%list, %c0, %v) : (!util.list<!hal.buffer_view>, index, !hal.buffer_view) -> ()
  %d = stream.resource.dealloca await(%u) => %x : !stream.resource<external>{%n} => !stream.timepoint
  util.return
}
