// What the caller and other host code can rely on.
// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: not weir-verify %s %t.mlir --expect-scheduled | FileCheck %s --check-prefix=VERDICT \
// RUN:   --implicit-check-not=': unknown' --implicit-check-not=': refuted' --implicit-check-not=': bounded'

// The checker has no model of a call that starts after work which follows it in the text.
// VERDICT: @a_write_that_a_call_waits_for: unknown
// VERDICT: @a_write_is_done_before_the_host_starts_a_call: unknown

!r = !stream.resource<external>
!staging = !stream.resource<staging>
util.func private @launch(!r, !hal.fence, !hal.fence)
util.func private @launch_twice(!r, !hal.fence) -> (!hal.fence, !hal.fence)
util.func private @post(!r, !hal.fence)
util.func private @borrow() -> !hal.buffer_view

// CHECK-LABEL: @a_call_with_two_fences_reads_until_it_signals
// CHECK: hal.fence.join
// CHECK: util.call @launch(%{{.*}}, %{{.*}}, %[[SIGNAL:.*]]) :
// CHECK: %[[DONE:.*]] = stream.timepoint.import %[[SIGNAL]]
// CHECK: %[[BOTH:.*]] = stream.timepoint.join max({{.*}}%[[DONE]]{{[,)]}}
// CHECK: stream.async.execute await(%[[BOTH]])
// CHECK-NEXT: @ex::@write
util.func @a_call_with_two_fences_reads_until_it_signals(%other: !r, %n: index, %wait: !hal.fence, %signal: !hal.fence) -> (!r, !r) {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
  util.call @launch(%a, %wait, %signal) : (!r, !hal.fence, !hal.fence) -> ()
  %done = stream.timepoint.import %signal : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await %done => %other : !r{%n}
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  util.return %b, %ready : !r, !r
}

// The call starts after the write, so a wait for the call would never end.
// CHECK-LABEL: @a_write_that_a_call_waits_for
// CHECK: util.call @launch
// CHECK-NOT: stream.timepoint.import
// CHECK: stream.async.execute with
// CHECK: stream.timepoint.chain_external
util.func @a_write_that_a_call_waits_for(%a: !r, %n: index, %device: !hal.device, %signal: !hal.fence) {
  %z = arith.constant 0 : index
  %wait = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  util.call @launch(%a, %wait, %signal) : (!r, !hal.fence, !hal.fence) -> ()
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  %c, %written = stream.timepoint.barrier %b : !r{%n} => !stream.timepoint
  stream.timepoint.chain_external %written => (%wait : !hal.fence)
  util.return
}

// CHECK-LABEL: @a_write_is_done_before_the_host_starts_a_call
// CHECK: @ex::@write
// CHECK: stream.timepoint.await sync
// CHECK: hal.fence.signal
util.func @a_write_is_done_before_the_host_starts_a_call(%a: !r, %n: index, %device: !hal.device, %signal: !hal.fence) {
  %z = arith.constant 0 : index
  %wait = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  util.call @launch(%a, %wait, %signal) : (!r, !hal.fence, !hal.fence) -> ()
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  hal.fence.signal<%wait : !hal.fence>
  util.return
}

// CHECK-LABEL: @the_first_of_two_fence_results_is_the_signal
// CHECK: %[[FENCES:.*]]:2 = util.call @launch_twice
// CHECK-NOT: %[[FENCES]]#1
// CHECK: @ex::@write
util.func @the_first_of_two_fence_results_is_the_signal(%a: !r, %n: index, %wait: !hal.fence) -> !r {
  %z = arith.constant 0 : index
  %fences:2 = util.call @launch_twice(%a, %wait) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!r, !hal.fence) -> (!hal.fence, !hal.fence)
  %done = stream.timepoint.import %fences#0 : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await %done => %a : !r{%n}
  %b = stream.async.dispatch @ex::@write(%ready[%z to %n for %n]) : (!r{%n}) -> %ready{%n}
  util.return %b : !r
}

// CHECK-LABEL: @a_blocking_call_may_read_until_its_fence
// CHECK: util.call @post
// CHECK: %[[DONE:.*]] = stream.timepoint.import
// CHECK: %[[BOTH:.*]] = stream.timepoint.join max({{.*}}%[[DONE]]{{[,)]}}
// CHECK: stream.async.execute await(%[[BOTH]])
// CHECK-NEXT: @ex::@write
util.func @a_blocking_call_may_read_until_its_fence(%other: !r, %n: index, %fence: !hal.fence) -> (!r, !r) {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
  util.call @post(%a, %fence) : (!r, !hal.fence) -> ()
  %done = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await %done => %other : !r{%n}
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  util.return %b, %ready : !r, !r
}

// CHECK-LABEL: @a_write_stays_after_a_branch_that_waits_for_a_call
// CHECK: scf.if
// CHECK: @ex::@write
util.func @a_write_stays_after_a_branch_that_waits_for_a_call(%other: !r, %n: index, %p: i1, %fence: !hal.fence) -> (!r, !r) {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
  util.call @post(%a, %fence) : (!r, !hal.fence) -> ()
  %done = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
  %c = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %either = scf.if %p -> !r {
    %ready = stream.timepoint.await %done => %other : !r{%n}
    scf.yield %ready : !r
  } else {
    %ready = stream.timepoint.await %done => %c : !r{%n}
    scf.yield %ready : !r
  }
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  %copy = stream.async.transfer %b : !r{%n} -> !staging{%n}
  %flag = stream.async.load %copy[%z] : !staging{%n} -> i32
  %d = stream.async.dispatch @ex::@read(%either[%z to %n for %n], %flag) : (!r{%n}, i32) -> !r{%n}
  util.return %b, %d : !r, !r
}

// The caller may be writing %b too.
// CHECK-LABEL: @work_stays_after_a_sync_await_of_other_storage
// CHECK: stream.timepoint.await sync
// CHECK: stream.async.execute
util.func @work_stays_after_a_sync_await_of_other_storage(%a: !r, %b: !r, %n: index, %fence: !hal.fence) -> (!r, !r) {
  %z = arith.constant 0 : index
  %moment = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
  %ready = stream.timepoint.await sync %moment => %a : !r{%n}
  %c = stream.async.dispatch @ex::@read(%b[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %ready, %c : !r, !r
}

// CHECK-LABEL: @a_clone_is_done_before_the_host_stores_into_its_source
// CHECK: stream.async.clone
// CHECK: stream.timepoint.await
// CHECK: "hal.buffer.store"
util.func @a_clone_is_done_before_the_host_stores_into_its_source(%buffer: !hal.buffer, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %n = arith.constant 16 : index
  %a = stream.tensor.import %buffer : !hal.buffer -> tensor<4xi32> in !r{%n}
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  "hal.buffer.store"(%v, %buffer, %z) : (i32, !hal.buffer, index) -> ()
  %b = stream.async.dispatch @ex::@read(%copy[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @an_unused_write_to_a_callees_buffer_stays
// CHECK: @ex::@write
// CHECK: stream.timepoint.await sync
util.func @an_unused_write_to_a_callees_buffer_stays() {
  %z = arith.constant 0 : index
  %n = arith.constant 16 : index
  %view = util.call @borrow() : () -> !hal.buffer_view
  %a = stream.tensor.import %view : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  util.return
}

// CHECK-LABEL: @a_write_that_only_a_barrier_uses_stays
// CHECK: %{{.*}}, %[[DONE:.*]] = stream.async.execute
// CHECK: @ex::@write
// CHECK: stream.timepoint.chain_external %[[DONE]]
util.func @a_write_that_only_a_barrier_uses_stays(%n: index, %fence: !hal.fence) {
  %z = arith.constant 0 : index
  %a = stream.async.alloca : !r{%n}
  %b = stream.async.dispatch @ex::@write(%a[%z to %n for %n]) : (!r{%n}) -> %a{%n}
  %c, %done = stream.timepoint.barrier %b : !r{%n} => !stream.timepoint
  stream.timepoint.chain_external %done => (%fence : !hal.fence)
  util.return
}

// A reduce writes its target on one rank only.
// CHECK-LABEL: @the_target_of_a_collective_keeps_its_earlier_write
// CHECK: @ex::@write
// CHECK: stream.async.collective
util.func @the_target_of_a_collective_keeps_its_earlier_write(%channel: !stream.channel, %a: !r, %root: i32) -> !r {
  %z = arith.constant 0 : index
  %count = arith.constant 4 : index
  %n = arith.constant 16 : index
  %b = stream.async.alloca : !r{%n}
  %c = stream.async.dispatch @ex::@write(%b[%z to %n for %n]) : (!r{%n}) -> %b{%n}
  %d = stream.async.collective<reduce with sum : f32>[%count] channel(%channel) target(%root) %a[%z to %n for %n], %c[%z to %n for %n] : !r{%n} -> %c as !r{%n}
  util.return %d : !r
}
