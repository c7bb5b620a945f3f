// RUN: weir-opt %s --iree-stream-elide-async-copies -o %t
// RUN: FileCheck %s --implicit-check-not=stream.async.clone --implicit-check-not=stream.async.slice < %t
// RUN: weir-verify %s %t --whole-programs

!r = !stream.resource<variable>

// CHECK-LABEL: @last_reader
util.func public @last_reader(%v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %copy = stream.async.clone %old : !r{%n} -> !r{%n}
  %new = stream.async.fill %v, %copy[%at to %end for %four] : i32 -> %copy as !r{%n}
  util.return %new : !r
}

// CHECK-LABEL: @only_read
util.func public @only_read(%lent: !r) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %copy = stream.async.clone %lent : !r{%n} -> !r{%n}
  %second = stream.async.clone %copy : !r{%n} -> !r{%n}
  %read = stream.async.dispatch @ex::@read(%second[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read : !r
}

// CHECK-LABEL: @written_argument
// CHECK: stream.async.clone
util.func public @written_argument(%lent: !r, %v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %copy = stream.async.clone %lent : !r{%n} -> !r{%n}
  %new = stream.async.fill %v, %copy[%at to %end for %four] : i32 -> %copy as !r{%n}
  util.return %new : !r
}

// CHECK-LABEL: @filled_output_buffer
// CHECK: stream.async.clone
util.func public @filled_output_buffer(%output: !hal.buffer_view, %v: i32) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %zero = arith.constant 0 : index
  %buffer = stream.tensor.import consume %output : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %bytes = stream.async.splat %v : i32 -> !r{%n}
  %filled = stream.async.update %bytes, %buffer[%zero to %n] : !r{%n} -> %buffer as !r{%n}
  %copy = stream.async.clone %filled : !r{%n} -> !r{%n}
  %new = stream.async.dispatch @ex::@step(%copy[%at to %end for %four]) : (!r{%n}) -> %copy{%n}
  util.return %new : !r
}

// After the first signal the caller may overwrite its argument.
// CHECK-LABEL: @read_between_signals
// CHECK: stream.async.clone
util.func public @read_between_signals(%lent: !r, %first: !hal.fence, %second: !hal.fence) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %zero = arith.constant 0 : index
  %copy = stream.async.clone %lent : !r{%n} -> !r{%n}
  %fast = stream.async.dispatch @ex::@fast(%copy[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  %slow = stream.async.dispatch @ex::@slow(%copy[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  %a, %a_done = stream.timepoint.barrier %fast : !r{%n} => !stream.timepoint
  stream.timepoint.chain_external %a_done => (%first : !hal.fence)
  %b, %b_done = stream.timepoint.barrier %slow : !r{%n} => !stream.timepoint
  stream.timepoint.chain_external %b_done => (%second : !hal.fence)
  util.return %a, %b : !r, !r
}

// Either copy could go, but not both.
// CHECK-LABEL: @one_read_one_written
// CHECK: stream.async.clone
util.func public @one_read_one_written(%v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %to_read = stream.async.clone %old : !r{%n} -> !r{%n}
  %to_write = stream.async.clone %old : !r{%n} -> !r{%n}
  %new = stream.async.fill %v, %to_write[%at to %end for %four] : i32 -> %to_write as !r{%n}
  %read = stream.async.dispatch @ex::@read(%to_read[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read, %new : !r, !r
}

// CHECK-LABEL: @copy_of_copy_outlives_write
// CHECK: stream.async.clone
util.func public @copy_of_copy_outlives_write(%v: i32) -> (!r, !r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %first = stream.async.clone %old : !r{%n} -> !r{%n}
  %second = stream.async.clone %first : !r{%n} -> !r{%n}
  %early = stream.async.dispatch @ex::@read(%first[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  %late = stream.async.dispatch @ex::@read(%second[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %early, %late, %new : !r, !r, !r
}

// CHECK-LABEL: @each_trip_needs_its_copy
// CHECK: scf.for
// CHECK-NEXT: stream.async.clone
util.func public @each_trip_needs_its_copy(%start: !r, %v: i32, %trips: index) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %last = scf.for %i = %at to %trips step %four iter_args(%unused = %start) -> !r {
    %copy = stream.async.clone %old : !r{%n} -> !r{%n}
    %new = stream.async.fill %v, %copy[%at to %end for %four] : i32 -> %copy as !r{%n}
    scf.yield %new : !r
  }
  util.return %last : !r
}

// CHECK-LABEL: @slice_read_in_place
// CHECK: stream.async.dispatch @ex::@read(%arg0[%c8{{.*}} to %c12{{.*}} for %c4
util.func public @slice_read_in_place(%lent: !r) -> !r {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %whole = arith.constant 20 : index
  %part = stream.async.slice %lent[%at to %whole] : !r{%whole} -> !r{%n}
  %read = stream.async.dispatch @ex::@read(%part[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read : !r
}

// CHECK-LABEL: @slice_of_what_is_written
// CHECK: stream.async.slice
util.func public @slice_of_what_is_written(%v: i32) -> (!r, !r) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %zero = arith.constant 0 : index
  %old = stream.async.splat %v : i32 -> !r{%n}
  %part = stream.async.slice %old[%zero to %n] : !r{%n} -> !r{%n}
  %new = stream.async.fill %v, %old[%at to %end for %four] : i32 -> %old as !r{%n}
  %read = stream.async.dispatch @ex::@read(%part[%at to %end for %four]) : (!r{%n}) -> !r{%n}
  util.return %read, %new : !r, !r
}

util.global private mutable @cache : !r

util.initializer {
  %v = arith.constant 7 : i32
  %n = arith.constant 16 : index
  %start = stream.async.splat %v : i32 -> !r{%n}
  util.global.store %start, @cache : !r
  util.return
}

// CHECK-LABEL: @global_updated_in_place
util.func public @global_updated_in_place(%v: i32) {
  %at = arith.constant 4 : index
  %end = arith.constant 8 : index
  %four = arith.constant 4 : index
  %n = arith.constant 16 : index
  %old = util.global.load @cache : !r
  %copy = stream.async.clone %old : !r{%n} -> !r{%n}
  %new = stream.async.fill %v, %copy[%at to %end for %four] : i32 -> %copy as !r{%n}
  %stored = stream.async.clone %new : !r{%n} -> !r{%n}
  util.global.store %stored, @cache : !r
  util.return
}

// CHECK-LABEL: @global_handed_out
// CHECK: stream.async.clone
util.func public @global_handed_out() -> !r {
  %n = arith.constant 16 : index
  %old = util.global.load @cache : !r
  %copy = stream.async.clone %old : !r{%n} -> !r{%n}
  util.return %copy : !r
}
