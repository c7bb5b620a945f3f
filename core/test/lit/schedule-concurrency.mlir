// RUN: weir-opt %s --iree-stream-schedule-execution --iree-stream-schedule-concurrency \
// RUN:   --iree-stream-partitioning-favor=max-concurrency -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled
// RUN: weir-opt %t.mlir --iree-stream-schedule-execution --iree-stream-schedule-concurrency \
// RUN:   --iree-stream-partitioning-favor=max-concurrency | diff %t.mlir -

!r = !stream.resource<transient>

// CHECK-LABEL: @writes_to_separate_bytes_share_a_wave
// CHECK: stream.async.concurrent
// CHECK-NEXT: stream.async.fill
// CHECK-NEXT: stream.async.fill
// CHECK-NEXT: stream.yield
util.func @writes_to_separate_bytes_share_a_wave(%a: !r, %v: i32) -> !r {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %b = stream.async.fill %v, %a[%c0 to %c8 for %c8] : i32 -> %a as !r{%c16}
  %c = stream.async.fill %v, %b[%c8 to %c16 for %c8] : i32 -> %b as !r{%c16}
  util.return %c : !r
}

// CHECK-LABEL: @writes_that_may_overlap_do_not
// CHECK-NOT: stream.async.concurrent
util.func @writes_that_may_overlap_do_not(%a: !r, %v: i32, %w: i32, %from: index) -> !r {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %to = arith.addi %from, %c8 : index
  %b = stream.async.fill %v, %a[%c0 to %c8 for %c8] : i32 -> %a as !r{%c16}
  %c = stream.async.fill %w, %b[%from to %to for %c8] : i32 -> %b as !r{%c16}
  util.return %c : !r
}

// CHECK-LABEL: @readers_share_a_wave_before_the_write
// CHECK: scf.if
// CHECK: stream.async.concurrent
// CHECK-NEXT: @ex::@left
// CHECK-NEXT: @ex::@right
// CHECK-NEXT: stream.yield
// CHECK: stream.async.fill
util.func @readers_share_a_wave_before_the_write(%a: !r, %n: index, %v: i32, %p: i1) -> (!r, !r, !r) {
  %z = arith.constant 0 : index
  %all:3 = scf.if %p -> (!r, !r, !r) {
    %b = stream.async.dispatch @ex::@left(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    %c = stream.async.dispatch @ex::@right(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    %d = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
    scf.yield %b, %c, %d : !r, !r, !r
  } else {
    scf.yield %a, %a, %a : !r, !r, !r
  }
  util.return %all#0, %all#1, %all#2 : !r, !r, !r
}

// CHECK-LABEL: @the_attribute_overrules_the_flag
// CHECK-NOT: stream.async.concurrent
util.func @the_attribute_overrules_the_flag(%n: index) -> (!r, !r)
    attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
  %a = stream.async.dispatch @ex::@left() : () -> !r{%n}
  %b = stream.async.dispatch @ex::@right() : () -> !r{%n}
  util.return %a, %b : !r, !r
}

// CHECK-LABEL: @a_clone_stays_out_of_a_loop
// CHECK: stream.async.clone
// CHECK: scf.for
util.func @a_clone_stays_out_of_a_loop(%a: !r, %start: !r, %n: index) -> !r {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  %last = scf.for %i = %z to %n step %one iter_args(%state = %start) -> !r {
    %next = stream.async.dispatch @ex::@step(%state[%z to %n for %n], %copy[%z to %n for %n]) : (!r{%n}, !r{%n}) -> !r{%n}
    scf.yield %next : !r
  }
  util.return %last : !r
}

// CHECK-LABEL: @constants_stay_out_of_waves
// CHECK-NOT: stream.async.concurrent
// CHECK-COUNT-2: stream.async.constant
// CHECK-NEXT: stream.async.concurrent
// CHECK-NEXT: @left
// CHECK-NEXT: @right
util.func @constants_stay_out_of_waves(%n: index) -> (!r, !r) {
  %z = arith.constant 0 : index
  %size = arith.constant 8 : index
  %a = stream.async.constant : !r{%size} = dense<[1, 2]> : tensor<2xi32>
  %b = stream.async.constant : !r{%size} = dense<[3, 4]> : tensor<2xi32>
  %c = stream.async.dispatch @ex::@left(%a[%z to %size for %size]) : (!r{%size}) -> !r{%n}
  %d = stream.async.dispatch @ex::@right(%b[%z to %size for %size]) : (!r{%size}) -> !r{%n}
  util.return %c, %d : !r, !r
}

// CHECK-LABEL: @parts_of_unknown_sizes_share_a_wave
// CHECK: stream.async.concurrent
// CHECK-NEXT: @ex::@first
// CHECK-NEXT: @ex::@second
// CHECK-NEXT: stream.yield
// CHECK: @ex::@overlapping
util.func @parts_of_unknown_sizes_share_a_wave(%a: !r, %n: index, %m: index, %size: index) -> !r {
  %c0 = arith.constant 0 : index
  %end = arith.addi %n, %m : index
  %b = stream.async.dispatch @ex::@first(%a[%c0 to %n for %n]) : (!r{%size}) -> %a{%size}
  %c = stream.async.dispatch @ex::@second(%b[%n to %end for %m]) : (!r{%size}) -> %b{%size}
  %d = stream.async.dispatch @ex::@overlapping(%c[%c0 to %m for %m]) : (!r{%size}) -> %c{%size}
  util.return %d : !r
}

// CHECK-LABEL: @an_alias_does_not_part_separate_writes
// CHECK: stream.async.concurrent
// CHECK-NEXT: stream.async.fill
// CHECK-NEXT: stream.async.fill
// CHECK-NEXT: stream.yield
// CHECK: @ex::@read
util.func private @an_alias_does_not_part_separate_writes(%a: !r, %same: !r, %v: i32) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %b = stream.async.fill %v, %a[%c0 to %c8 for %c8] : i32 -> %a as !r{%c16}
  %c = stream.async.fill %v, %b[%c8 to %c16 for %c8] : i32 -> %b as !r{%c16}
  %d = stream.async.dispatch @ex::@read(%same[%c0 to %c16 for %c16]) : (!r{%c16}) -> !r{%c16}
  util.return %c, %d : !r, !r
}

// The proof needs to know that the parts are in range, so that no end wraps around.
// CHECK-LABEL: @parts_in_a_loop_share_a_wave
// CHECK: stream.async.concurrent
// CHECK-COUNT-3: stream.async.dispatch
// CHECK-NEXT: stream.yield
util.func @parts_in_a_loop_share_a_wave(%a: !r, %n: index, %m: index, %trips: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %middle = arith.addi %n, %m : index
  %size = arith.addi %middle, %n : index
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%carried = %a) -> !r {
    %new = stream.async.alloca : !r{%size}
    %b = stream.async.dispatch @ex::@first(%new[%c0 to %n for %n], %carried[%c0 to %size for %size]) : (!r{%size}, !r{%size}) -> %new{%size}
    %c = stream.async.dispatch @ex::@second(%b[%n to %middle for %m]) : (!r{%size}) -> %b{%size}
    %d = stream.async.dispatch @ex::@third(%c[%middle to %size for %n]) : (!r{%size}) -> %c{%size}
    scf.yield %d : !r
  }
  util.return %last : !r
}
