// expect: unknown
stream.executable private @k {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%in: !stream.binding, %out: !stream.binding, %at: index) {
      %zero = arith.constant 0 : index
      %src = stream.binding.subspan %in[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>
      %dst = stream.binding.subspan %out[%at] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32, #foo.layout>>
      %v = "iree_tensor_ext.dispatch.tensor.load"(%src) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (!iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>) -> tensor<16xi32>
      %w = "foo.encode"(%v) : (tensor<16xi32>) -> tensor<16xi32, #foo.layout>
      "iree_tensor_ext.dispatch.tensor.store"(%w, %dst) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (tensor<16xi32, #foo.layout>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32, #foo.layout>>) -> ()
      return
    }
  }
}
util.func public @main(%x: !stream.resource<external>, %y: !stream.resource<external>) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  %c4096 = arith.constant 4096 : index
  %seven = arith.constant 7 : i32
  %t = stream.cmd.execute with(%x as %a: !stream.resource<external>{%c64}, %y as %b: !stream.resource<external>{%c4096}) {
    stream.cmd.concurrent {
    stream.cmd.dispatch @k::@run(%c0 : index) {
      ro %a[%c0 for %c64] : !stream.resource<external>{%c64},
      wo %b[%c0 for %c4096] : !stream.resource<external>{%c4096}
    }
    stream.cmd.dispatch @k::@run(%c64 : index) {
      ro %a[%c0 for %c64] : !stream.resource<external>{%c64},
      wo %b[%c0 for %c4096] : !stream.resource<external>{%c4096}
    }
    }
  } => !stream.timepoint
  util.return %t : !stream.timepoint
}
