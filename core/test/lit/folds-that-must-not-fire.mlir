// RUN: weir-opt %s --canonicalize --cse | FileCheck %s

!r = !stream.resource<transient>

// The caller can see the storage, so neither write may become a new value.
// CHECK-LABEL: @whole_fill_of_an_argument
// CHECK: stream.async.fill
util.func @whole_fill_of_an_argument(%lent: !r, %n: index, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %filled = stream.async.fill %v, %lent[%z to %n for %n] : i32 -> %lent as !r{%n}
  util.return %filled : !r
}

// CHECK-LABEL: @whole_update_of_an_argument
// CHECK: stream.async.update
util.func @whole_update_of_an_argument(%lent: !r, %n: index) -> !r {
  %z = arith.constant 0 : index
  %new = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %updated = stream.async.update %new, %lent[%z to %n] : !r{%n} -> %lent as !r{%n}
  util.return %updated : !r
}

// CHECK-LABEL: @clone_whose_source_is_written
// CHECK: %[[COPY:.+]] = stream.async.clone
// CHECK: util.return %[[COPY]],
util.func @clone_whose_source_is_written(%n: index, %part: index, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %source = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %copy = stream.async.clone %source : !r{%n} -> !r{%n}
  %filled = stream.async.fill %v, %source[%z to %part for %part] : i32 -> %source as !r{%n}
  util.return %copy, %filled : !r, !r
}

// The clone of a splat becomes a splat, but CSE must not merge the two.
// CHECK-LABEL: @clone_whose_result_is_written
// CHECK: stream.async.fill %{{.+}}, %[[TARGET:[0-9]+]][
// CHECK-NOT: util.return %[[TARGET]],
util.func @clone_whose_result_is_written(%n: index, %part: index, %u: i32, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %source = stream.async.splat %u : i32 -> !r{%n}
  %copy = stream.async.clone %source : !r{%n} -> !r{%n}
  %filled = stream.async.fill %v, %copy[%z to %part for %part] : i32 -> %copy as !r{%n}
  util.return %source, %filled : !r, !r
}

// CHECK-LABEL: @users_inside_a_region
// CHECK-DAG: stream.timepoint.await
// CHECK-DAG: stream.async.splat
// CHECK: scf.if
util.func @users_inside_a_region(%t: !stream.timepoint, %a: !r, %n: index, %v: i32, %c: i1) -> (!r, !r) {
  %ready = stream.timepoint.await %t => %a : !r{%n}
  %splat = stream.async.splat %v : i32 -> !r{%n}
  scf.if %c {
    "test.use"(%ready, %splat) : (!r, !r) -> ()
  }
  util.return %ready, %splat : !r, !r
}

// CHECK-LABEL: @awaits_in_two_blocks
// CHECK: ^bb1:
// CHECK-NEXT: stream.timepoint.await %arg0 => %arg1 :
// CHECK: ^bb2:
// CHECK-NEXT: stream.timepoint.await %arg0 => %arg2 :
util.func @awaits_in_two_blocks(%t: !stream.timepoint, %a: !r, %b: !r, %n: index, %c: i1) -> !r {
  cf.cond_br %c, ^left, ^right
^left:
  %x = stream.timepoint.await %t => %a : !r{%n}
  util.return %x : !r
^right:
  %y = stream.timepoint.await %t => %b : !r{%n}
  util.return %y : !r
}

// CHECK-LABEL: @chaining_keeps_both_waits
// CHECK: %[[BOTH:.+]] = stream.timepoint.join max(%arg{{[01]}}, %arg{{[01]}})
// CHECK: stream.async.execute await(%[[BOTH]])
util.func @chaining_keeps_both_waits(%t: !stream.timepoint, %u: !stream.timepoint, %a: !r, %n: index) -> (!r, !stream.timepoint) {
  %z = arith.constant 0 : index
  %ready = stream.timepoint.await %t => %a : !r{%n}
  %out, %done = stream.async.execute await(%u) => with(%ready as %in: !r{%n}) -> !r{%n} {
    %next = stream.async.dispatch @ex::@step(%in[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    stream.yield %next : !r{%n}
  } => !stream.timepoint
  util.return %out, %done : !r, !stream.timepoint
}

// CHECK-LABEL: @empty_regions_forward_their_wait
// CHECK-NEXT: util.return %arg0, %arg1
util.func @empty_regions_forward_their_wait(%t: !stream.timepoint, %u: !stream.timepoint) -> (!stream.timepoint, !stream.timepoint) {
  %first = stream.async.execute await(%t) => with() {
    stream.yield
  } => !stream.timepoint
  %second = stream.cmd.execute await(%u) => with() {
  } => !stream.timepoint
  util.return %first, %second : !stream.timepoint, !stream.timepoint
}

// CHECK-LABEL: @allocations_stay_apart
// CHECK-COUNT-2: stream.resource.alloc uninitialized
// CHECK-COUNT-2: stream.async.alloca
util.func @allocations_stay_apart(%n: index) -> (!r, !r, !r, !r) {
  %a = stream.resource.alloc uninitialized : !r{%n}
  %b = stream.resource.alloc uninitialized : !r{%n}
  %c = stream.async.alloca : !r{%n}
  %d = stream.async.alloca : !r{%n}
  util.return %a, %b, %c, %d : !r, !r, !r, !r
}

// A view of the target moves the offset in the resource, not that in the parameter.
// CHECK-LABEL: @view_leaves_the_parameter_offset
// CHECK: stream.cmd.parameter.read %arg5[%arg4]
util.func @view_leaves_the_parameter_offset(%a: !r, %n: index, %from: index, %length: index, %at: i64, %key: !util.buffer) -> !stream.timepoint {
  %z = arith.constant 0 : index
  %view = stream.resource.subview %a[%from] : !r{%n} -> !r{%length}
  %done = stream.cmd.parameter.read %key[%at] -> %view[%z for %length] : !r{%length} => !stream.timepoint
  util.return %done : !stream.timepoint
}

// With no trips, the region would not wait in place of the host.
// CHECK-LABEL: @await_stays_before_a_loop
// CHECK: %[[READY:.+]] = stream.timepoint.await %arg0 => %arg1
// CHECK: scf.for
// CHECK: stream.async.execute with(%[[READY]] as
util.func @await_stays_before_a_loop(%t: !stream.timepoint, %a: !r, %b: !r, %n: index) -> !r {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %ready = stream.timepoint.await %t => %a : !r{%n}
  %last = scf.for %i = %z to %n step %one iter_args(%previous = %b) -> !r {
    %out, %done = stream.async.execute with(%ready as %in: !r{%n}) -> !r{%n} {
      %next = stream.async.dispatch @ex::@step(%in[%z to %n for %n]) : (!r{%n}) -> !r{%n}
      stream.yield %next : !r{%n}
    } => !stream.timepoint
    %awaited = stream.timepoint.await %done => %out : !r{%n}
    scf.yield %awaited : !r
  }
  util.return %last : !r
}

util.global private mutable @state : !r

// A later write to the global must not change the caller's result.
// CHECK-LABEL: @returned_clone_of_a_global
// CHECK: %[[COPY:.+]] = stream.async.clone
// CHECK: util.return %[[COPY]]
util.func @returned_clone_of_a_global(%n: index) -> !r {
  %state = util.global.load @state : !r
  %copy = stream.async.clone %state : !r{%n} -> !r{%n}
  util.return %copy : !r
}

// CHECK-LABEL: @returned_clone_of_what_was_stored
// CHECK: %[[COPY:.+]] = stream.async.clone
// CHECK: util.return %[[COPY]]
util.func @returned_clone_of_what_was_stored(%n: index) -> !r {
  %new = stream.async.dispatch @ex::@make() : () -> !r{%n}
  util.global.store %new, @state : !r
  %copy = stream.async.clone %new : !r{%n} -> !r{%n}
  util.return %copy : !r
}

// The kernel would read through one binding what it writes through the other.
// CHECK-LABEL: @clone_that_keeps_bindings_apart
// CHECK: stream.async.clone
util.func @clone_that_keeps_bindings_apart(%n: index) -> !r {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  %b = stream.async.dispatch @ex::@reverse(%a[%z to %n for %n], %copy[%z to %n for %n]) : (!r{%n}, !r{%n}) -> %a{%n}
  util.return %b : !r
}

// CHECK-LABEL: @imports_that_pass_ownership
// CHECK-COUNT-2: stream.tensor.import consume
util.func @imports_that_pass_ownership(%view: !hal.buffer_view, %a: !r, %n: index) -> (!hal.buffer_view, !r) {
  %owned = stream.tensor.import consume %view : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %result = stream.tensor.export %owned : tensor<4xi32> in !r{%n} -> !hal.buffer_view
  %lent = stream.tensor.export %a : tensor<4xi32> in !r{%n} -> !hal.buffer_view
  %taken = stream.tensor.import consume %lent : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  util.return %result, %taken : !hal.buffer_view, !r
}

// The await of no resource blocks the host. The other may be handed to a device.
// CHECK-LABEL: @blocking_await_next_to_a_plain_one
// CHECK-COUNT-2: stream.timepoint.await
util.func @blocking_await_next_to_a_plain_one(%a: !r, %n: index, %t: !stream.timepoint) -> !r {
  "stream.timepoint.await"(%t) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (!stream.timepoint) -> ()
  %ready = stream.timepoint.await %t => %a : !r{%n}
  util.return %ready : !r
}
