// RUN: weir-opt %s --iree-stream-materialize-copy-on-write -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,MODULE --implicit-check-not=stream.async.clone < %t
// RUN: weir-verify %s %t --before-ties=value --whole-programs

// A function alone cannot know what its callers and callees do.
// RUN: weir-opt %s --pass-pipeline='builtin.module(util.func(iree-stream-materialize-copy-on-write))' -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,ALONE --implicit-check-not=stream.async.clone < %t
// RUN: weir-verify %s %t --before-ties=value --whole-programs

// RUN: weir-opt %s --iree-stream-materialize-copy-on-write --weir-verify-each -o /dev/null

// Without the copies, it is wrong.
// RUN: not weir-verify %s %s --before-ties=value --whole-programs

!r = !stream.resource<*>

// CHECK-LABEL: @read_before_write
util.func public @read_before_write(%v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %view = util.optimization_barrier %old : !r
  %read = stream.async.dispatch @ex::@read(%view[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.return %read, %new : !r, !r
}

// CHECK-LABEL: @view_read_after_write
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: stream.async.fill %{{.*}}, %[[COPY]][
util.func public @view_read_after_write(%v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %view = util.optimization_barrier %old : !r
  %new = stream.async.fill %v, %view[%at to %end for %four] : i32 -> %view as !r{%n}
  util.return %old, %new : !r, !r
}

// CHECK-LABEL: @callers_argument
// CHECK: stream.async.clone %arg0
util.func public @callers_argument(%lent: !r, %v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %once = stream.async.fill %v, %lent[%at to %end for %four] : i32 -> %lent as !r{%n}
  %twice = stream.async.fill %v, %once[%at to %end for %four] : i32 -> %once as !r{%n}
  util.return %twice : !r
}

// CHECK-LABEL: @consumed_argument
util.func public @consumed_argument(%given: !hal.buffer_view, %v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %own = stream.tensor.import consume %given : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %new = stream.async.fill %v, %own[%at to %end for %four] : i32 -> %own as !r{%n}
  util.return %new : !r
}

// The buffer is filled and stays so. Its old bytes and the later write get copies.
// CHECK-LABEL: @output_buffer
// CHECK: %[[OLD:.*]] = stream.tensor.import %arg0
// CHECK-NEXT: stream.async.clone %[[OLD]]
// CHECK: %[[BUFFER:.*]] = stream.tensor.import consume
// CHECK: %[[FILLED:.*]] = stream.async.update %{{.*}}, %[[BUFFER]][
// CHECK-NEXT: stream.async.clone %[[FILLED]]
util.func public @output_buffer(%output: !hal.buffer_view, %v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %zero = arith.constant 0 : index
  %old = stream.tensor.import %output : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %buffer = stream.tensor.import consume %output : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %bytes = stream.async.splat %v : i32 -> !r{%n}
  %filled = stream.async.update %bytes, %buffer[%zero to %n] : !r{%n} -> %buffer as !r{%n}
  %new = stream.async.fill %v, %filled[%at to %end for %four] : i32 -> %filled as !r{%n}
  util.return %old, %new : !r, !r
}

// CHECK-LABEL: @reads_its_target
// CHECK: %[[COPY:.*]] = stream.async.clone %[[OLD:.*]] :
// CHECK-NEXT: stream.async.dispatch @ex::@shift(%[[COPY]][{{.*}}], %[[OLD]][
util.func public @reads_its_target(%v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %new = stream.async.dispatch @ex::@shift(%old[%at to %end for %four], %old[%at to %end for %four])
      : (!r{%n}, !r{%n}) -> %old{%n}
  util.return %new : !r
}

// CHECK-LABEL: @other_branch_reads
util.func public @other_branch_reads(%v: i32, %which: i1) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %either = scf.if %which -> !r {
    %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
    scf.yield %new : !r
  } else {
    scf.yield %old : !r
  }
  cf.cond_br %which, ^write, ^read
^write:
  %again = stream.async.fill %v, %either[%at to %end for %four] : i32 -> %either as !r{%n}
  util.return %again : !r
^read:
  %read = stream.async.dispatch @ex::@read(%either[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read : !r
}

// CHECK-LABEL: @select_still_needed
// CHECK: stream.async.clone
util.func public @select_still_needed(%lent: !r, %v: i32, %which: i1) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %either = arith.select %which, %old, %lent : !r
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.return %either, %new : !r, !r
}

// CHECK-LABEL: @select_done_with
util.func public @select_done_with(%lent: !r, %v: i32, %which: i1) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %either = arith.select %which, %old, %lent : !r
  %read = stream.async.dispatch @ex::@read(%either[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.return %read, %new : !r, !r
}

// CHECK-LABEL: @each_trip_needs_the_old_bytes
// CHECK: scf.for
// CHECK-NEXT: stream.async.clone
util.func public @each_trip_needs_the_old_bytes(%start: !r, %v: i32, %trips: index) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %last = scf.for %i = %at to %trips step %four iter_args(%unused = %start) -> !r {
    %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
    scf.yield %new : !r
  }
  util.return %last : !r
}

// CHECK-LABEL: @one_copy_for_all_trips
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: scf.for {{.*}} = %[[COPY]])
util.func public @one_copy_for_all_trips(%v: i32, %trips: index) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %last = scf.for %i = %at to %trips step %four iter_args(%outer = %old) -> !r {
    %nested = scf.for %j = %at to %i step %four iter_args(%inner = %outer) -> !r {
      %new = stream.async.fill %v, %inner[%at to %end for %four] : i32 -> %inner as !r{%n}
      scf.yield %new : !r
    }
    scf.yield %nested : !r
  }
  util.return %old, %last : !r, !r
}

// CHECK-LABEL: @one_copy_for_a_loop_of_blocks
// CHECK: %[[COPY:.*]] = stream.async.clone
// CHECK-NEXT: cf.br ^bb1(%[[COPY]],
util.func public @one_copy_for_a_loop_of_blocks(%v: i32, %trips: index) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  cf.br ^trip(%old, %at : !r, index)
^trip(%carried: !r, %i: index):
  %new = stream.async.fill %v, %carried[%at to %end for %four] : i32 -> %carried as !r{%n}
  %next = arith.addi %i, %four : index
  %more = arith.cmpi slt, %next, %trips : index
  cf.cond_br %more, ^trip(%new, %next : !r, index), ^done(%new : !r)
^done(%last: !r):
  util.return %old, %last : !r, !r
}

// CHECK-LABEL: @two_buffers_take_turns
util.func public @two_buffers_take_turns(%v: i32, %trips: index) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %a = stream.async.splat %v : i32 -> !r{%n}
  %b = stream.async.splat %v : i32 -> !r{%n}
  %last:2 = scf.for %i = %at to %trips step %four iter_args(%back = %a, %front = %b) -> (!r, !r) {
    %new = stream.async.dispatch @ex::@step(%back[%at to %end for %four], %front[%at to %end for %four])
        : (!r{%n}, !r{%n}) -> %back{%n}
    scf.yield %front, %new : !r, !r
  }
  util.return %last#1 : !r
}

// CHECK-LABEL: @writes_argument
// ALONE: stream.async.clone
util.func private @writes_argument(%old: !r, %v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.return %new : !r
}

// CHECK-LABEL: @calls
// MODULE: %[[COPY:.*]] = stream.async.clone
// MODULE-NEXT: util.call @writes_argument(%[[COPY]],
// CHECK: util.call @writes_argument
// ALONE: stream.async.clone
util.func public @calls(%v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %first = util.call @writes_argument(%old, %v) : (!r, i32) -> !r
  %second = util.call @writes_argument(%old, %v) : (!r, i32) -> !r
  %new = stream.async.fill %v, %second[%at to %end for %four] : i32 -> %second as !r{%n}
  util.return %first, %new : !r, !r
}

util.global private mutable @own : !r
util.global private mutable @handed_out : !r

util.initializer {
  %v = arith.constant 7 : i32
  %n = arith.constant 16 : index
  %a = stream.async.splat %v : i32 -> !r{%n}
  %b = stream.async.splat %v : i32 -> !r{%n}
  util.global.store %a, @own : !r
  util.global.store %b, @handed_out : !r
  util.return
}

// CHECK-LABEL: @updates_global
// ALONE: stream.async.clone
util.func public @updates_global(%v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = util.global.load @own : !r
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.global.store %new, @own : !r
  %read = stream.async.dispatch @ex::@read(%new[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read : !r
}

// CHECK-LABEL: @global_keeps_old_bytes
// CHECK: stream.async.clone
util.func public @global_keeps_old_bytes(%v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = util.global.load @own : !r
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.return %new : !r
}

// The caller may still hold what the last call returned.
// CHECK-LABEL: @updates_and_returns_global
// CHECK: stream.async.clone
util.func public @updates_and_returns_global(%v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = util.global.load @handed_out : !r
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  util.global.store %new, @handed_out : !r
  util.return %new : !r
}
