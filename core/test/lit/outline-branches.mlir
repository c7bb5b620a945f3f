// RUN: weir-opt %s --test-scf-if-utils -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir

func.func private @outlined_then0(i32)

// A name that is taken is passed over.
// CHECK: func.func @outlined_then1(
// CHECK: arith.muli
// CHECK-LABEL: @main
// CHECK: scf.if
// CHECK-NEXT: call @outlined_then1(
// CHECK: else
// CHECK-NEXT: call @outlined_else1(
func.func @main(%p: i1, %x: i32) -> i32 {
  %out = scf.if %p -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    func.call @outlined_then0(%x) : (i32) -> ()
    scf.yield %x : i32
  }
  return %out : i32
}
