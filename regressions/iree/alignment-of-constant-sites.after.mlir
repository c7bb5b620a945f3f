// expect: refuted undefined
module {
  stream.executable private @kernels {
    stream.executable.export public @run
    builtin.module {
      func.func @run(%arg0: !stream.binding {stream.alignment = 64 : index}, %arg1: index {stream.alignment = 1024 : index}) {
        %0 = stream.binding.subspan %arg0[%arg1] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>
        %cst = arith.constant dense<1> : tensor<4xi32>
        "iree_tensor_ext.dispatch.tensor.store"(%cst, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (tensor<4xi32>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi32>>) -> ()
        return
      }
    }
  }
  util.func public @main(%arg0: !stream.resource<external>, %arg1: index) -> !stream.timepoint {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c1024 = arith.constant 1024 : index
    %c4096 = arith.constant 4096 : index
    %0 = util.align %arg1, %c64 : index
    %1 = arith.addi %0, %c1024 : index
    %2 = stream.cmd.execute with(%arg0 as %arg2: !stream.resource<external>{%c4096}) {
      stream.cmd.dispatch @kernels::@run(%1 : index) {
        wo %arg2[%c0 for %c4096] : !stream.resource<external>{%c4096}
      }
      stream.cmd.dispatch @kernels::@run(%c1024 : index) {
        wo %arg2[%c0 for %c4096] : !stream.resource<external>{%c4096}
      }
    } => !stream.timepoint
    util.return %2 : !stream.timepoint
  }
}
