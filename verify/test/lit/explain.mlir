// RUN: weir-verify %s --explain --optimal | FileCheck %s
// RUN: weir-verify %s --explain --optimal --json | FileCheck %s --check-prefix=JSON
// RUN: not weir-verify %s %s --explain 2>&1 | FileCheck %s --check-prefix=PAIR

// CHECK-DAG: explain.mlir:[[@LINE+19]]:{{[0-9]+}}: repeat: 'stream.async.splat'
// CHECK-DAG: boundary: this partition cannot join the one before it on its device: 'stream.async.load' runs between them
// CHECK-DAG: wait: the host waits for an earlier partition
// CHECK-DAG: 'stream.async.load' uses the result of 'stream.async.transfer'
// CHECK-DAG: partitions: 2, fewest: 2, gap: 0
// CHECK: proved

// JSON: "fewest": 2
// JSON: "partitions": 2

// PAIR: --explain and --optimal are about our scheduler

!r = !stream.resource<transient>
!s = !stream.resource<staging>

util.func @main() -> !r {
  %z = arith.constant 0 : index
  %n = arith.constant 16 : index
  %v = arith.constant 1 : i32
  %ones = stream.async.splat %v : i32 -> !r{%n}
  %a = stream.async.dispatch @ex::@first(%ones[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  %staged = stream.async.transfer %a : !r{%n} -> !s{%n}
  %read = stream.async.load %staged[%z] : !s{%n} -> i32
  %b = stream.async.dispatch @ex::@second(%ones[%z to %n for %n], %read) : (!r{%n}, i32) -> !r{%n}
  util.return %b : !r
}
