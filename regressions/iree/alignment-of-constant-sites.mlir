// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A kernel is promised the alignment of the constant that one dispatch passes, though another passes less.
// tool-pipeline: iree-stream-annotate-dispatch-arguments
stream.executable private @kernels {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%binding: !stream.binding, %offset: index) {
      %span = stream.binding.subspan %binding[%offset] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
      %ones = arith.constant dense<1> : tensor<4xi32>
      "iree_tensor_ext.dispatch.tensor.store"(%ones, %span) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (tensor<4xi32>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>) -> ()
      return
    }
  }
}
util.func public @main(%target: !stream.resource<external>, %size: index) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c1024 = arith.constant 1024 : index
  %c4096 = arith.constant 4096 : index
  %aligned = util.align %size, %c64 : index
  %offset = arith.addi %aligned, %c1024 : index
  %done = stream.cmd.execute with(%target as %bytes: !stream.resource<external>{%c4096}) {
    stream.cmd.dispatch @kernels::@run(%offset : index) {
      wo %bytes[%c0 for %c4096] : !stream.resource<external>{%c4096}
    }
    stream.cmd.dispatch @kernels::@run(%c1024 : index) {
      wo %bytes[%c0 for %c4096] : !stream.resource<external>{%c4096}
    }
  } => !stream.timepoint
  util.return %done : !stream.timepoint
}
