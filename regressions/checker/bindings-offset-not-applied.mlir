// weir-regression: 1
// target: checker
// compiler: weir
// fault: Bindings are rebased to the start of their buffers, and the kernel does not add the offset that it is now passed.
stream.executable private @twice {
  stream.executable.export public @run
  builtin.module {
    func.func @run(%in: !stream.binding, %out0: !stream.binding) {
      %zero = arith.constant 0 : index
      %src = stream.binding.subspan %in[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>
      %dst0 = stream.binding.subspan %out0[%zero] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>
      %x = "iree_tensor_ext.dispatch.tensor.load"(%src) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (!iree_tensor_ext.dispatch.tensor<readonly:tensor<16xi32>>) -> tensor<16xi32>
      %y0 = arith.addi %x, %x : tensor<16xi32>
      "iree_tensor_ext.dispatch.tensor.store"(%y0, %dst0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 16>, static_strides = array<i64: 1>}> : (tensor<16xi32>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xi32>>) -> ()
      return
    }
  }
}

util.func public @main(%x: !stream.resource<external>, %out: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %tmp, %t0 = stream.resource.alloca uninitialized : !stream.resource<transient>{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%x as %a: !stream.resource<external>{%c64}, %tmp as %b: !stream.resource<transient>{%c128}, %out as %o: !stream.resource<external>{%c128}) {
    stream.cmd.dispatch @twice::@run {
      ro %a[%c0 for %c64] : !stream.resource<external>{%c64},
      wo %b[%c0 for %c64] : !stream.resource<transient>{%c128}
    }
    stream.cmd.dispatch @twice::@run {
      ro %b[%c0 for %c64] : !stream.resource<transient>{%c128},
      wo %b[%c64 for %c64] : !stream.resource<transient>{%c128}
    }
    stream.cmd.dispatch @twice::@run {
      ro %b[%c0 for %c64] : !stream.resource<transient>{%c128},
      wo %o[%c0 for %c64] : !stream.resource<external>{%c128}
    }
    stream.cmd.dispatch @twice::@run {
      ro %b[%c64 for %c64] : !stream.resource<transient>{%c128},
      wo %o[%c64 for %c64] : !stream.resource<external>{%c128}
    }
  } => !stream.timepoint
  %t2 = stream.resource.dealloca await(%t1) => %tmp : !stream.resource<transient>{%c128} => !stream.timepoint
  %done = stream.timepoint.await %t2 => %out : !stream.resource<external>{%c128}
  util.return %done : !stream.resource<external>
}
