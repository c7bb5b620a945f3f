// weir-regression: 1
// target: checker
// compiler: weir
// fault: A packed slice is in the caller's list when a later slice may overwrite it.
util.func public @f(%list: !util.list<!hal.buffer_view>, %a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %p:3 = stream.resource.pack slices({[0, 1] = %n, [1, 1] = %n}) : index
  %s = stream.resource.alloc uninitialized : !stream.resource<external>{%p#0}
  %t = stream.cmd.execute with(%s as %y: !stream.resource<external>{%p#0}) {
    stream.cmd.fill %one, %y[%p#1 for %n] : i32 -> !stream.resource<external>{%p#0}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %s : !stream.resource<external>{%p#0}
  %v = stream.resource.subview %w[%p#1] : !stream.resource<external>{%p#0} -> !stream.resource<external>{%n}
  %e = stream.tensor.export %v : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  "util.list.set"(%list, %c0, %e) : (!util.list<!hal.buffer_view>, index, !hal.buffer_view) -> ()
  %u = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}, %w as %y: !stream.resource<external>{%p#0}) {
    stream.cmd.fill %two, %y[%p#2 for %n] : i32 -> !stream.resource<external>{%p#0}
    stream.cmd.copy %y[%p#2], %x[%c0], %n : !stream.resource<external>{%p#0} -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await %u => %a : !stream.resource<external>{%n}
  util.return
}
