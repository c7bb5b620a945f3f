// expect: unknown
module {
  stream.executable private @__builtin_fill_i64 {
    stream.executable.export public @__builtin_fill_i64 workgroups(%arg0: index) -> (index, index, index) {
      %x, %y, %z = "iree_tensor_ext.dispatch.workgroup_count_from_slice"(%arg0) : (index) -> (index, index, index)
      stream.return %x, %y, %z : index, index, index
    }
    builtin.module {
      func.func @__builtin_fill_i64(%arg0: i64, %arg1: index, %arg2: !stream.binding) {
        %c0 = arith.constant 0 : index
        %0 = "iree_tensor_ext.dispatch.workload.ordinal"(%arg1) <{ordinal = 0 : index}> : (index) -> index
        %1 = stream.binding.subspan %arg2[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xi64>>{%0}
        %2 = "tensor.empty"(%0) : (index) -> tensor<?xi64>
        %3 = "linalg.fill"(%arg0, %2) <{operandSegmentSizes = array<i32: 1, 1>}> ({
        ^bb0(%in: i64, %out: i64):
          "linalg.yield"(%out) : (i64) -> ()
        }) : (i64, tensor<?xi64>) -> tensor<?xi64>
        "iree_tensor_ext.dispatch.tensor.store"(%3, %1, %0, %0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: -9223372036854775808>, static_strides = array<i64: 1>}> : (tensor<?xi64>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xi64>>, index, index) -> ()
        return
      }
    }
  }
  util.func public @main(%arg0: !stream.resource<external>) -> !stream.resource<external> {
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %c256 = arith.constant 256 : index
    %c81985529216486895_i64 = arith.constant 81985529216486895 : i64
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    %0 = stream.cmd.execute with(%arg0 as %arg1: !stream.resource<external>{%c256}) {
      stream.cmd.dispatch @__builtin_fill_i64::@__builtin_fill_i64[%c8](%c81985529216486895_i64, %c8 : i64, index) {
        rw %arg1[%c64 for %c64] : !stream.resource<external>{%c256}
      }
    } => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<external>{%c256}
    util.return %1 : !stream.resource<external>
  }
}
