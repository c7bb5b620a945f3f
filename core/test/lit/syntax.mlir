// Custom and generic form say the same, and each reads back.
// RUN: weir-opt %s -o %t.custom
// RUN: weir-opt %s --mlir-print-op-generic | weir-opt | diff %t.custom -
// RUN: weir-opt %t.custom | diff %t.custom -
// RUN: FileCheck %s < %t.custom

!r = !stream.resource<transient>
!any = !stream.resource<*>

// CHECK-LABEL: @tensors
// CHECK: stream.tensor.sizeof tensor<?x3xi16>{%arg0} : index
// CHECK: stream.tensor.splat %arg1 : i16 -> tensor<?x3xi16>{%arg0} in !stream.resource<*>{%0}
// CHECK: stream.tensor.export %1 : tensor<?x3xi16>{%arg0} in !stream.resource<*>{%0} -> !hal.buffer_view
util.func @tensors(%rows: index, %v: i16) -> !hal.buffer_view {
  %n = stream.tensor.sizeof tensor<?x3xi16>{%rows} : index
  %t = stream.tensor.splat %v : i16 -> tensor<?x3xi16>{%rows} in !any{%n}
  %view = stream.tensor.export %t : tensor<?x3xi16>{%rows} in !any{%n} -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}

// CHECK-LABEL: @commands
// CHECK: stream.resource.alloca uninitialized await(%arg0) =>
// CHECK: stream.cmd.fill %arg3, %arg4[%arg2 for %arg1] : i8
// CHECK: stream.resource.dealloca await(
util.func @commands(%t: !stream.timepoint, %n: index, %at: index, %v: i8) -> !stream.timepoint {
  %scratch, %ready = stream.resource.alloca uninitialized await(%t) => !r{%n} => !stream.timepoint
  %done = stream.cmd.execute await(%ready) => with(%scratch as %s: !r{%n}) {
    stream.cmd.fill %v, %s[%at for %n] : i8 -> !r{%n}
  } => !stream.timepoint
  %freed = stream.resource.dealloca await(%done) => %scratch : !r{%n} => !stream.timepoint
  util.return %freed : !stream.timepoint
}

// CHECK-LABEL: @what_we_do_not_know
// CHECK: "hal.novel"(%arg0) {mode = #hal.novel_mode<fast, [1, 2]>} : (!util.novel<i3>) -> ()
util.func @what_we_do_not_know(%x: !util.novel<i3>) {
  "hal.novel"(%x) {mode = #hal.novel_mode<fast, [1, 2]>} : (!util.novel<i3>) -> ()
  util.return
}

// IREE drops a result and keeps its entry among the ties.
// CHECK: util.func private @more_ties_than_results(%arg0: i32) -> i32
"util.func"() <{sym_name = "more_ties_than_results", sym_visibility = "private", function_type = (i32) -> i32, tied_operands = [-1 : index, -1 : index]}> ({}) : () -> ()
