// A schedule must still be right after IREE's later passes. ci/test-iree/passes.test gives this one to them.
// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='await sync' --implicit-check-not=async.clone < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>
!staging = !stream.resource<staging>
util.func private @launch(!r, !hal.fence, !hal.fence) -> !r

// CHECK-LABEL: @whole_slice_that_is_written
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: stream.async.fill %{{.*}}, %[[COPY]][
util.func @whole_slice_that_is_written(%a: !r, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %copy = stream.async.slice %a[%z to %n] : !r{%n} -> !r{%n}
  %b = stream.async.fill %v, %copy[%z to %four for %four] : i32 -> %copy as !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @whole_slice_that_is_only_read
// CHECK: stream.async.slice
util.func @whole_slice_that_is_only_read(%a: !r) -> !r {
  %z = arith.constant 0 : index
  %n = arith.constant 16 : index
  %copy = stream.async.slice %a[%z to %n] : !r{%n} -> !r{%n}
  %b = stream.async.dispatch @ex::@read(%copy[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @round_trip_of_what_is_overwritten
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: stream.async.transfer %[[COPY]]
util.func @round_trip_of_what_is_overwritten(%a: !r, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %there = stream.async.transfer %a : !r{%n} -> !staging{%n}
  %back = stream.async.transfer %there : !staging{%n} -> !r{%n}
  %b = stream.async.fill %v, %a[%z to %four for %four] : i32 -> %a as !r{%n}
  util.return %back, %b : !r, !r
}

// CHECK-LABEL: @whole_update_that_is_written
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: stream.async.update %[[COPY]],
util.func @whole_update_that_is_written(%a: !r, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %new = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %copy = stream.async.update %a, %new[%z to %n] : !r{%n} -> %new as !r{%n}
  %b = stream.async.fill %v, %copy[%z to %four for %four] : i32 -> %copy as !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @wait_with_no_resource_at_hand
// CHECK: %[[EMPTY:.*]] = stream.resource.alloc
// CHECK-NEXT: stream.timepoint.await sync %{{.*}} => %[[EMPTY]]
util.func @wait_with_no_resource_at_hand(%a: !r, %b: !r, %p: i1, %wait: !hal.fence, %signal: !hal.fence) {
  %n = arith.constant 16 : index
  %ready = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %c = stream.timepoint.await %ready => %a : !r{%n}
  %dead = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %d = scf.if %p -> !r {
    scf.yield %c : !r
  } else {
    %e = util.call @launch(%b, %wait, %signal) : (!r, !hal.fence, !hal.fence) -> !r
    scf.yield %c : !r
  }
  util.return
}

// CHECK-LABEL: @barrier_with_no_work_behind_it
// CHECK: stream.timepoint.barrier
util.func @barrier_with_no_work_behind_it(%view: !hal.buffer_view) -> (!hal.buffer_view, !stream.timepoint) {
  %n = arith.constant 16 : index
  %a = stream.tensor.import %view : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %dead = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %b, %done = stream.timepoint.barrier %a : !r{%n} => !stream.timepoint
  util.return %view, %done : !hal.buffer_view, !stream.timepoint
}
