// expect: unknown
stream.executable private @k {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%v: i64, %out: !stream.binding) {
      %zero = arith.constant 0 : index
      %dst = stream.binding.subspan %out[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xi64>>
      %filled = "tensor.splat"(%v) : (i64) -> tensor<8xi64>
      %all = "tensor.insert"(%v, %filled, %zero) : (i64, tensor<8xi64>, index) -> tensor<8xi64>
      "iree_tensor_ext.dispatch.tensor.store"(%all, %dst) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 8>, static_strides = array<i64: 1>}> : (tensor<8xi64>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xi64>>) -> ()
      return
    }
  }
}
util.func public @main(%y: !stream.resource<external>, %p: i1) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %three = arith.constant 3 : i64
  %five = arith.constant 5 : i64
  %v = arith.select %p, %three, %five : i64
  %t = stream.cmd.execute with(%y as %b: !stream.resource<external>{%c64}) {
    stream.cmd.dispatch @k::@run(%v : i64) {
      wo %b[%c0 for %c64] : !stream.resource<external>{%c64}
    }
  } => !stream.timepoint
  util.return %t : !stream.timepoint
}
