// weir-regression: 1
// target: checker
// compiler: weir
// fault: A dispatch in a wave writes both halves of one buffer, and the half whose result has no user is sent to a scratch slice.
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

util.func public @main(%x: !stream.resource<external>) -> (!stream.resource<external>, !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c9_i32 = arith.constant 9 : i32
  %r:2, %t = stream.async.execute with(%x as %a: !stream.resource<external>{%c64}) -> (!stream.resource<external>{%c128}, !stream.resource<external>{%c64}) {
    %buf = stream.async.alloca : !stream.resource<external>{%c128}
    %w:2 = stream.async.concurrent with(%a as %b: !stream.resource<external>{%c64}, %buf as %d: !stream.resource<external>{%c128}) -> (%buf{%c128}, !stream.resource<external>{%c64}) {
      %h:2 = stream.async.dispatch @pair::@run(%b[%c0 to %c64 for %c64], %d[%c0 to %c64 for %c64], %d[%c64 to %c128 for %c64]) : (!stream.resource<external>{%c64}, !stream.resource<external>{%c128}, !stream.resource<external>{%c128}) -> (%d{%c128}, %d{%c128})
      %s = stream.async.splat %c9_i32 : i32 -> !stream.resource<external>{%c64}
      stream.yield %h#1, %s : !stream.resource<external>{%c128}, !stream.resource<external>{%c64}
    }
    stream.yield %w#0, %w#1 : !stream.resource<external>{%c128}, !stream.resource<external>{%c64}
  } => !stream.timepoint
  %done:2 = stream.timepoint.await %t => %r#0, %r#1 : !stream.resource<external>{%c128}, !stream.resource<external>{%c64}
  util.return %done#0, %done#1 : !stream.resource<external>, !stream.resource<external>
}
