// weir-regression: 1
// target: checker
// compiler: weir
// fault: The two results of a dispatch are inserted last to first, and their ranges are bound in that order instead of result order.
stream.executable private @pair {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%in: !stream.binding, %out0: !stream.binding, %out1: !stream.binding) {
      %zero = arith.constant 0 : index
      %src = stream.binding.subspan %in[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>
      %dst0 = stream.binding.subspan %out0[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>
      %dst1 = stream.binding.subspan %out1[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>
      %x = "iree_tensor_ext.dispatch.tensor.load"(%src) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (!iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>) -> tensor<16xi32>
      %y0 = arith.addi %x, %x : tensor<16xi32>
      "iree_tensor_ext.dispatch.tensor.store"(%y0, %dst0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (tensor<16xi32>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>) -> ()
      %y1 = arith.muli %x, %x : tensor<16xi32>
      "iree_tensor_ext.dispatch.tensor.store"(%y1, %dst1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (tensor<16xi32>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>) -> ()
      return
    }
  }
}

util.func public @main(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %target = stream.async.alloca : !stream.resource<external>{%c128}
  %d:2 = stream.async.dispatch @pair::@run(%x[%c0 to %c64 for %c64]) : (!stream.resource<external>{%c64}) -> (!stream.resource<external>{%c64}, !stream.resource<external>{%c64})
  %u0 = stream.async.update %d#1, %target[%c0 to %c64] : !stream.resource<external>{%c64} -> %target as !stream.resource<external>{%c128}
  %u1 = stream.async.update %d#0, %u0[%c64 to %c128] : !stream.resource<external>{%c64} -> %u0 as !stream.resource<external>{%c128}
  util.return %u1 : !stream.resource<external>
}
