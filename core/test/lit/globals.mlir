// RUN: weir-opt %s | FileCheck %s
// RUN: weir-opt %s --mlir-print-op-generic | weir-opt | FileCheck %s

// CHECK: util.global private mutable @step {kept} = 1 : i32
util.global private mutable @step {kept} = 1 : i32
// CHECK: util.global private @"a weight" : !stream.resource<constant>
util.global private @"a weight" : !stream.resource<constant>

util.func public @loads() {
  // CHECK: %step = util.global.load @step {kept = 2 : i64} : i32
  %0 = util.global.load @step {kept = 2} : i32
  // CHECK: util.global.load immutable @"a weight" : !stream.resource<constant>
  %1 = util.global.load immutable @"a weight" : !stream.resource<constant>
  util.return
}
