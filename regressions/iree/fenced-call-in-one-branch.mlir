// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: dominance: a value is used where it is not defined
module {
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: i1, %arg1: !hal.fence, %arg2: !stream.resource<transient>, %arg3: !stream.resource<transient>, %arg4: index, %arg5: !hal.fence, %arg6: !stream.resource<transient>, %arg7: !stream.resource<transient>) {
    %0 = stream.async.dispatch @kernels::@k1() : () -> !stream.resource<transient>{%arg4}
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %1 = util.call @launch(%0, %arg1, %arg5) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    cf.br ^bb3(%arg6, %arg7 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb2:  // pred: ^bb0
    cf.br ^bb3(%arg2, %arg3 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb3(%2: !stream.resource<transient>, %3: !stream.resource<transient>):  // 2 preds: ^bb1, ^bb2
    util.return
  }
}
