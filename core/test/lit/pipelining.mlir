// RUN: weir-opt %s --split-input-file --test-scf-pipelining=annotate --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @three_parts
// CHECK: arith.muli {{.*}}"prologue"
// CHECK: scf.for
// CHECK: arith.addi {{.*}}"kernel"
// CHECK: arith.muli {{.*}}"kernel"
// CHECK: scf.yield
// CHECK: arith.addi {{.*}}"epilogue"
func.func @three_parts(%x: i8) -> i8 {
  %lower = arith.constant 120 : i8
  %upper = arith.constant 127 : i8
  %one = arith.constant 1 : i8
  %sum = scf.for %i = %lower to %upper step %one iter_args(%old = %x) -> i8 : i8 {
    %term = arith.muli %i, %x {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 1} : i8
    %new = arith.addi %old, %term {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 0} : i8
    scf.yield %new : i8
  } {__test_pipelining_loop__}
  return %sum : i8
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  // expected-warning @below {{their effects may conflict}}
  scf.for %i = %n to %n step %n {
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 1} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  // expected-warning @below {{is scheduled before a value that it uses}}
  scf.for %i = %n to %n step %n {
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 0} : memref<?xi32>
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 1} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{stage must be from 0 to 1023}}
    %read = memref.load %from[%i] {__test_pipelining_stage__ = -1, __test_pipelining_op_order__ = 0} : memref<?xi32>
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 1} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
    // expected-error @below {{stage must be from 0 to 1023}}
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 5000, __test_pipelining_op_order__ = 1} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
    // expected-error @below {{order is out of range}}
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 2} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    // expected-note @below {{this op has it too}}
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
    // expected-error @below {{duplicate pipelining order}}
    memref.store %read, %from[%n] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}

// -----

func.func @main(%n: index, %from: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    %read = memref.load %from[%i] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 0} : memref<?xi32>
    // expected-error @below {{each op needs the integers}}
    memref.store %read, %from[%n] : memref<?xi32>
  } {__test_pipelining_loop__}
  return
}
