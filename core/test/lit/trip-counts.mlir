// RUN: weir-opt %s --test-scf-for-utils | FileCheck %s

func.func @main(%n: i8) {
  %least = arith.constant -128 : i8
  %most = arith.constant 127 : i8
  %one = arith.constant 1 : i8
  %hundred = arith.constant 100 : i8
  // CHECK: "test.trip-count" = 255 :
  scf.for %i = %least to %most step %one : i8 {}
  // CHECK: "test.trip-count" = 0 :
  scf.for unsigned %i = %least to %most step %one : i8 {}
  // CHECK: "test.trip-count" = 28 :
  scf.for unsigned %i = %hundred to %least step %one : i8 {}
  // CHECK: "test.trip-count" = 0 :
  scf.for %i = %n to %n step %one : i8 {}
  // CHECK: "test.trip-count" = "none"
  scf.for %i = %one to %n step %one : i8 {}

  %exact = arith.addi %n, %hundred overflow<nsw> : i8
  // CHECK: "test.trip-count" = 100 :
  scf.for %i = %n to %exact step %one : i8 {}
  %mayWrap = arith.addi %n, %hundred : i8
  // CHECK: "test.trip-count" = "none"
  scf.for %i = %n to %mayWrap step %one : i8 {}
  return
}
