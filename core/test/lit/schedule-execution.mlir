// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>
util.global private @left : !hal.device
util.global private @right : !hal.device

// CHECK-LABEL: @a_chain_is_one_region
// CHECK: stream.async.execute
// CHECK-NEXT: stream.async.splat
// CHECK-NEXT: @ex::@first
// CHECK-NEXT: @ex::@second
// CHECK-NEXT: stream.yield
// CHECK: stream.timepoint.await
util.func @a_chain_is_one_region(%n: index, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %a = stream.async.splat %v : i32 -> !r{%n}
  %b = stream.async.dispatch @ex::@first(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  %c = stream.async.dispatch @ex::@second(%b[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %c : !r
}

// CHECK-LABEL: @devices_are_ordered_without_the_host
// CHECK: %[[SENT:[a-z_0-9]+]] = stream.async.execute on(#hal.device.affinity<@left>)
// CHECK-NOT: stream.timepoint.await
// CHECK: stream.async.execute on(#hal.device.affinity<@right>) await(%[[SENT]])
util.func @devices_are_ordered_without_the_host(%n: index) -> !r {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch on(#hal.device.affinity<@left>) @ex::@first() : () -> !r{%n}
  %b = stream.async.transfer %a : !r{%n} from(#hal.device.affinity<@left>) -> to(#hal.device.affinity<@right>) !r{%n}
  %c = stream.async.dispatch on(#hal.device.affinity<@right>) @ex::@second(%b[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %c : !r
}

// CHECK-LABEL: @a_capture_splits_the_work_around_a_loop
// CHECK: stream.async.execute
// CHECK-NEXT: @ex::@first
// CHECK: scf.for
// CHECK: stream.async.execute
// CHECK-NEXT: @ex::@step
// CHECK: scf.yield
// CHECK: stream.async.execute
// CHECK-NEXT: @ex::@last
util.func @a_capture_splits_the_work_around_a_loop(%start: !r, %n: index, %trips: index) -> !r {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = stream.async.dispatch @ex::@first() : () -> !r{%n}
  %b = scf.for %i = %z to %trips step %one iter_args(%state = %start) -> !r {
    %next = stream.async.dispatch @ex::@step(%state[%z to %n for %n], %a[%z to %n for %n]) : (!r{%n}, !r{%n}) -> !r{%n}
    scf.yield %next : !r
  }
  %c = stream.async.dispatch @ex::@last(%a[%z to %n for %n], %b[%z to %n for %n]) : (!r{%n}, !r{%n}) -> !r{%n}
  util.return %c : !r
}

// CHECK-LABEL: @a_read_stays_before_a_write_in_place
// CHECK: stream.async.clone
// CHECK: stream.async.fill
util.func @a_read_stays_before_a_write_in_place(%a: !r, %n: index, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  %filled = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
  util.return %copy, %filled : !r, !r
}

// CHECK-LABEL: @no_second_wait_for_what_each_branch_yields
// CHECK: stream.timepoint.await
// CHECK: scf.if
// CHECK-NOT: stream.timepoint.await
// CHECK: util.return
util.func @no_second_wait_for_what_each_branch_yields(%a: !r, %b: !r, %n: index, %c: i1) -> !r {
  %z = arith.constant 0 : index
  %v = arith.constant 1 : i32
  %x = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
  %y = stream.async.fill %v, %b[%z to %n for %n] : i32 -> %b as !r{%n}
  %either = scf.if %c -> !r {
    cf.assert %c, "keeps the branch"
    scf.yield %x : !r
  } else {
    scf.yield %y : !r
  }
  util.return %either : !r
}

// CHECK-LABEL: @a_blocking_wait_carries_nothing_into_the_loop
// CHECK-SAME: (%[[A:[a-z0-9]+]]:
// CHECK: %[[COPY:.+]], %[[DONE:.+]] = stream.async.execute
// CHECK: %[[READY:.+]] = stream.timepoint.await sync %[[DONE]] => %[[COPY]] :
// CHECK-NEXT: util.optimization_barrier %[[READY]]
// CHECK: scf.for {{.*}} = %[[A]])
util.func @a_blocking_wait_carries_nothing_into_the_loop(%a: !r, %n: index, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %copy = stream.async.slice %a[%z to %one] : !r{%n} -> !r{%one}
  %last = scf.for %trip = %z to %n step %one iter_args(%carried = %a) -> !r {
    %filled = stream.async.fill %v, %carried[%z to %n for %n] : i32 -> %carried as !r{%n}
    scf.yield %filled : !r
  }
  util.return %copy, %last : !r, !r
}
