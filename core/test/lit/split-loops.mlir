// RUN: weir-opt %s --split-input-file --test-split-for-op-at-point --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @halves_are_chained(%arg0: i8, %arg1: i8, %arg2: i8, %arg3: i8)
// CHECK: %[[HALF:.*]] = scf.for unsigned %{{.*}} = %arg0 to %arg3 step %arg2
// CHECK: %[[WHOLE:.*]] = scf.for unsigned %{{.*}} = %arg3 to %arg1 step %arg2 iter_args(%{{.*}} = %[[HALF]])
// CHECK: util.return %[[WHOLE]]
util.func @halves_are_chained(%lower: i8, %upper: i8, %step: i8, %point: i8) -> i8 {
  %sum = scf.for unsigned %i = %lower to %upper step %step iter_args(%old = %step) -> i8 : i8 {
    %new = arith.addi %old, %i : i8
    scf.yield %new : i8
  } {test.split_arg = 3}
  util.return %sum : i8
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 10 : i8
  %step = arith.constant 2 : i8
  // expected-error @below {{failed to split scf.for: the point is below the lower bound}}
  scf.for %i = %lower to %upper step %step : i8 {} {test.split_at = 0}
  return
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 10 : i8
  %step = arith.constant 2 : i8
  // expected-error @below {{failed to split scf.for: the point is at or past the upper bound}}
  scf.for %i = %lower to %upper step %step : i8 {} {test.split_at = 10}
  return
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 10 : i8
  %step = arith.constant 2 : i8
  // expected-error @below {{failed to split scf.for: the point is off the step}}
  scf.for %i = %lower to %upper step %step : i8 {} {test.split_at = 5}
  return
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 100 : i8
  %step = arith.constant 2 : i8
  // expected-error @below {{failed to split scf.for: the point is at or past the upper bound}}
  scf.for unsigned %i = %lower to %upper step %step : i8 {} {test.split_at = -2 : i8}
  return
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 10 : i8
  %step = arith.constant -1 : i8
  // expected-error @below {{failed to split scf.for: the step is not positive}}
  scf.for %i = %lower to %upper step %step : i8 {} {test.split_at = 4}
  return
}

// -----

func.func @main(%point: i8) {
  %lower = arith.constant 2 : i8
  %upper = arith.constant 10 : i8
  %step = arith.constant 2 : i8
  // expected-error @below {{test.split_arg is out of range}}
  scf.for %i = %lower to %upper step %step : i8 {} {test.split_arg = 1}
  return
}
