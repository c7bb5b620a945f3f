// expect: refuted
stream.executable private @k {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%lo: i32, %hi: i32, %out: !stream.binding) {
      %zero = arith.constant 0 : index
      %c32 = arith.constant 32 : i64
      %low = arith.extsi %lo : i32 to i64
      %wide = arith.extui %hi : i32 to i64
      %high = arith.shli %wide, %c32 : i64
      %v = arith.ori %low, %high : i64
      %dst = stream.binding.subspan %out[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xi64>>
      %all = "tensor.splat"(%v) : (i64) -> tensor<8xi64>
      "iree_tensor_ext.dispatch.tensor.store"(%all, %dst) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 8>, static_strides = array<i64: 1>}> : (tensor<8xi64>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xi64>>) -> ()
      return
    }
  }
}
util.func public @main(%y: !stream.resource<external>, %v: i64) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c32 = arith.constant 32 : i64
  %lo = arith.trunci %v : i64 to i32
  %top = arith.shrui %v, %c32 : i64
  %hi = arith.trunci %top : i64 to i32
  %t = stream.cmd.execute with(%y as %b: !stream.resource<external>{%c64}) {
    stream.cmd.dispatch @k::@run(%lo, %hi : i32, i32) {
      wo %b[%c0 for %c64] : !stream.resource<external>{%c64}
    }
  } => !stream.timepoint
  util.return %t : !stream.timepoint
}
