// The host waits only where it must.
// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='await sync' < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>
!staging = !stream.resource<staging>
util.func private @launch(!r, !hal.fence, !hal.fence) attributes {hal.abi.convention = #hal.abi.convention<coarse_fences>}

// CHECK-LABEL: @work_stays_after_a_wait_for_a_fence
// CHECK: hal.fence.await
// CHECK: stream.async.execute
util.func @work_stays_after_a_wait_for_a_fence(%a: !r, %n: index, %fence: !hal.fence) -> !r {
  %z = arith.constant 0 : index
  %forever = arith.constant -1 : i32
  %status = hal.fence.await until([%fence]) timeout_millis(%forever) flags("None") : i32
  %b = stream.async.dispatch @ex::@read(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @work_stays_after_an_await_of_no_resource
// CHECK: stream.timepoint.await
// CHECK: stream.async.execute
util.func @work_stays_after_an_await_of_no_resource(%a: !r, %n: index, %ready: !stream.timepoint) -> !r {
  %z = arith.constant 0 : index
  "stream.timepoint.await"(%ready) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (!stream.timepoint) -> ()
  %b = stream.async.dispatch @ex::@read(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @work_in_a_branch_waits_for_the_callers_fence
// CHECK: %[[READY:.*]] = stream.timepoint.import
// CHECK-NEXT: scf.if
// CHECK-NEXT: stream.async.execute await(%[[READY]])
// CHECK: else
// CHECK-NEXT: stream.async.execute await(%[[READY]])
util.func @work_in_a_branch_waits_for_the_callers_fence(%a: !r, %n: index, %p: i1, %fence: !hal.fence) -> !r {
  %z = arith.constant 0 : index
  %ready = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
  %b = stream.timepoint.await %ready => %a : !r{%n}
  %c = scf.if %p -> !r {
    %d = stream.async.dispatch @ex::@write(%b[%z to %n for %n]) : (!r{%n}) -> %b{%n}
    scf.yield %d : !r
  } else {
    %d = stream.async.dispatch @ex::@read(%b[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    scf.yield %d : !r
  }
  util.return %c : !r
}

// CHECK-LABEL: @a_loop_that_writes_new_storage_leaves_its_start_alone
// CHECK: stream.async.execute
// CHECK-NOT: stream.timepoint.await
// CHECK: scf.for
util.func @a_loop_that_writes_new_storage_leaves_its_start_alone(%a: !r, %n: index) -> (!r, !r) {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %b = stream.async.dispatch @ex::@read(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  %c = scf.for %i = %z to %n step %one iter_args(%carried = %a) -> !r {
    %d = stream.async.dispatch @ex::@make(%carried[%z to %n for %n], %b[%z to %n for %n]) : (!r{%n}, !r{%n}) -> !r{%n}
    %e = stream.async.dispatch @ex::@write(%d[%z to %n for %n]) : (!r{%n}) -> %d{%n}
    scf.yield %e : !r
  }
  util.return %b, %c : !r, !r
}

// CHECK-LABEL: @a_loaded_condition_has_waited_for_its_work
// CHECK: stream.async.load
// CHECK-NOT: stream.timepoint.await
// CHECK: scf.if
util.func @a_loaded_condition_has_waited_for_its_work(%a: !r, %n: index, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %copy = stream.async.transfer %a : !r{%n} -> !staging{%n}
  %flag = stream.async.load %copy[%z] : !staging{%n} -> i32
  %p = arith.cmpi eq, %flag, %v : i32
  %b = scf.if %p -> !r {
    %c = stream.async.fill %v, %a[%z to %c4 for %c4] : i32 -> %a as !r{%n}
    scf.yield %c : !r
  } else {
    scf.yield %a : !r
  }
  util.return %b : !r
}

// CHECK-LABEL: @fenced_calls_wait_through_a_shared_view
// CHECK-NOT: stream.timepoint.await
// CHECK-COUNT-2: util.call @launch
util.func @fenced_calls_wait_through_a_shared_view(%n: index, %m: index, %wait: !hal.fence, %first: !hal.fence, %second: !hal.fence) {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %view = stream.resource.subview %a[%z] : !r{%n} -> !r{%m}
  util.call @launch(%view, %wait, %first) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!r, !hal.fence, !hal.fence) -> ()
  util.call @launch(%view, %wait, %second) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!r, !hal.fence, !hal.fence) -> ()
  util.return
}

// CHECK-LABEL: @storage_of_an_earlier_trip_is_other_storage
// CHECK: scf.for
// CHECK: scf.if
util.func @storage_of_an_earlier_trip_is_other_storage(%a: !r, %n: index, %p: i1) -> !r {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last = scf.for %i = %z to %n step %one iter_args(%carried = %a) -> !r {
    %b = stream.async.dispatch @ex::@read(%carried[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    %next = scf.if %p -> !r {
      %c = stream.async.dispatch @ex::@make(%carried[%z to %n for %n]) : (!r{%n}) -> !r{%n}
      %d = stream.async.dispatch @ex::@write(%c[%z to %n for %n]) : (!r{%n}) -> %c{%n}
      scf.yield %d : !r
    } else {
      scf.yield %b : !r
    }
    scf.yield %next : !r
  }
  util.return %last : !r
}
