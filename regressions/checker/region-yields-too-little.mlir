// weir-regression: 1
// target: checker
// compiler: weir
// fault: A region yields fewer bytes than its tied result has. That was proved.
module {
  util.func private @observe(%arg0: !stream.resource<transient>, %arg1: i32) -> i32
  util.func private @mutate(%arg0: !stream.resource<transient>) -> %arg0
  util.func private @step(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index) -> %arg0 {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %0 = stream.async.dispatch @kernels::@step(%arg0[%c0 to %arg2 for %arg2], %arg1[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg2}, !stream.resource<transient>{%c16}) -> %arg0{%arg2}
    util.return %0 : !stream.resource<transient>
  }
  stream.async.func private @derive(%arg0: !stream.resource<transient>, %arg1: i32) -> !stream.resource<transient>
  stream.async.func private @rewrite(%arg0: !stream.resource<transient>, %arg1: i32) -> %arg0
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = util.call @mutate(%arg0) : (!stream.resource<transient>) -> %arg0
    cf.cond_br %arg4, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %2 = arith.select %arg5, %arg1, %arg1 : !stream.resource<transient>
    %3 = stream.async.dispatch @kernels::@k0(%2[%c0 to %c8 for %c8], %1[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
    %4 = stream.async.update %3, %1[%c16 to %c32] : !stream.resource<transient>{%c16} -> %1 as !stream.resource<transient>{%c32}
    %5 = util.call @observe(%3, %c7_i32) : (!stream.resource<transient>, i32) -> i32
    %6 = stream.async.slice %4[%c0 to %c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %7:2 = scf.for %arg6 = %c0 to %arg2 step %c1 iter_args(%arg7 = %arg1, %arg8 = %6) -> (!stream.resource<transient>, !stream.resource<transient>) {
      %34 = arith.index_cast %arg6 : index to i32
      %35:2 = stream.async.dispatch @kernels::@k1[%arg2](%arg7[%c0 to %c8 for %c8]) : (!stream.resource<transient>{%0}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%0})
      %36:2 = scf.for %arg9 = %c0 to %arg2 step %c1 iter_args(%arg10 = %35#1, %arg11 = %4) -> (!stream.resource<transient>, !stream.resource<transient>) {
        %41 = arith.index_cast %arg9 : index to i32
        %42 = stream.resource.subview %arg11[%c8] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
        %43 = stream.async.dispatch @kernels::@k2(%arg10[%c0 to %c16 for %c16], %35#0[%c12 to %c16 for %c4]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> %arg10{%0}
        scf.yield %43, %4 : !stream.resource<transient>, !stream.resource<transient>
      }
      %37 = stream.async.transfer %36#0 : !stream.resource<transient>{%0} -> !stream.resource<staging>{%0}
      %38 = stream.async.load %37[%c4] : !stream.resource<staging>{%0} -> i32
      %39 = arith.trunci %38 : i32 to i1
      %40 = arith.addi %38, %c7_i32 : i32
      scf.yield %arg7, %arg8 : !stream.resource<transient>, !stream.resource<transient>
    }
    %8 = stream.async.slice %7#1[%c0 to %c16] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    cf.br ^bb3(%4 : !stream.resource<transient>)
  ^bb2:  // pred: ^bb0
    %9 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c32}
    %10 = stream.async.transfer %9 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
    %11 = stream.async.store %arg3, %10[%c0] : i32 -> %10 as !stream.resource<staging>{%c32}
    %12 = stream.async.transfer %11 : !stream.resource<staging>{%c32} -> !stream.resource<transient>{%c32}
    %13 = stream.async.dispatch @kernels::@k3(%9[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %9{%c32}
    cf.br ^bb3(%13 : !stream.resource<transient>)
  ^bb3(%14: !stream.resource<transient>):  // 2 preds: ^bb1, ^bb2
    %15 = stream.async.dispatch @kernels::@k4(%14[%c12 to %c16 for %c4], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %14{%c32}
    %16 = arith.select %arg5, %15, %15 : !stream.resource<transient>
    %17 = stream.resource.subview %15[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %18 = stream.async.clone %15 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %19 = stream.tensor.export %17 : tensor<?xi8>{%c16} in !stream.resource<transient>{%c16} -> !hal.buffer_view
    %20 = stream.tensor.import %19 : !hal.buffer_view -> tensor<?xi8>{%c16} in !stream.resource<transient>{%c16}
    cf.cond_br %arg5, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    %21 = stream.tensor.export %16 : tensor<?xi8>{%c32} in !stream.resource<transient>{%c32} -> !hal.buffer_view
    %22 = stream.tensor.import %21 : !hal.buffer_view -> tensor<?xi8>{%c32} in !stream.resource<transient>{%c32}
    %23 = stream.async.transfer %22 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %24 = stream.async.barrier %23 : !stream.resource<transient>{%c32}
    %25 = stream.async.barrier %15 : !stream.resource<transient>{%c32}
    %26 = stream.async.transfer %24 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
    %27 = stream.async.load %26[%c8] : !stream.resource<staging>{%c32} -> i32
    %28 = arith.trunci %27 : i32 to i1
    %29 = arith.addi %27, %27 : i32
    %30 = stream.async.dispatch @kernels::@k5(%25[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%0}
    cf.br ^bb6(%30, %30 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb5:  // pred: ^bb3
    %31 = stream.async.dispatch @kernels::@k6(%20[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> !stream.resource<transient>{%0}
    cf.br ^bb6(%31, %31 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb6(%32: !stream.resource<transient>, %33: !stream.resource<transient>):  // 2 preds: ^bb4, ^bb5
    util.return %33, %32, %18, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
