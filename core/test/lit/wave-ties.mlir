// IREE's allocation gives an untied result of a wave new storage. So by then,
// each result that is a capture written in place must be tied to it.
// RUN: weir-opt %s --iree-stream-schedule-execution --iree-stream-schedule-concurrency \
// RUN:   --canonicalize -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>

// CHECK-LABEL: @storage_of_the_region
// CHECK: %[[BUFFER:.+]] = stream.async.splat
// CHECK: stream.async.concurrent with(%[[BUFFER]] as
// CHECK-SAME: -> (%[[BUFFER]]{%c16}, !stream.resource<transient>{%c16})
util.func @storage_of_the_region(%old: i32, %new: i32) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %buffer = stream.async.splat %old : i32 -> !r{%c16}
  %filled = stream.async.fill %new, %buffer[%c0 to %c8 for %c8] : i32 -> %buffer as !r{%c16}
  %other = stream.async.dispatch @ex::@other() : () -> !r{%c16}
  util.return %filled, %other : !r, !r
}

// CHECK-LABEL: @two_writes_in_one_wave
// CHECK: stream.async.concurrent with(%[[BUFFER:[^ ]+]] as
// CHECK-SAME: -> %[[BUFFER]]{%c16}
util.func @two_writes_in_one_wave(%buffer: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %half = stream.async.dispatch @ex::@low(%buffer[%c0 to %c8 for %c8]) : (!r{%c16}) -> %buffer{%c16}
  %whole = stream.async.dispatch @ex::@high(%half[%c8 to %c16 for %c8]) : (!r{%c16}) -> %half{%c16}
  util.return %whole : !r
}
