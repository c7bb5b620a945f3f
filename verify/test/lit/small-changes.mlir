// Each function has a place, written `«right|wrong»`, where a small change matters.
// RUN: sed -E 's/«([^|]*)\|[^|]*»/\1/g' %s > %t.right.mlir
// RUN: sed -E 's/«[^|]*\|([^|]*)»/\1/g' %s > %t.wrong.mlir
// RUN: weir-verify %t.right.mlir %t.right.mlir
// RUN: not weir-verify %t.right.mlir %t.wrong.mlir | FileCheck %s

!r = !stream.resource<transient>
util.global private mutable @state : !r
util.func private @outside(%x: i32)

// CHECK: @workload: refuted
util.func @workload(%n: index, %m: index) -> !r {
  %a = stream.async.dispatch @ex::@k[«%n|%m»]() : () -> !r{%n}
  util.return %a : !r
}

// CHECK: @result_size: refuted
util.func @result_size(%n: index, %m: index, %v: i32) -> !r {
  %a = stream.async.splat %v : i32 -> !r{«%n|%m»}
  util.return %a : !r
}

// CHECK: @pattern_width: refuted
util.func @pattern_width(%n: index) -> !r {
  %v = arith.constant 1 : «i32|i16»
  %a = stream.async.splat %v : «i32|i16» -> !r{%n}
  util.return %a : !r
}

// CHECK: @negative_zero: refuted
util.func @negative_zero() -> f32 {
  %v = arith.constant «0.0|-0.0» : f32
  util.return %v : f32
}

// CHECK: @wide_integer: refuted
util.func @wide_integer() -> i128 {
  %v = arith.constant «18446744073709551616|36893488147419103232» : i128
  util.return %v : i128
}

// CHECK: @float_predicate: refuted
util.func @float_predicate(%a: f32, %b: f32) -> i1 {
  %c = arith.cmpf «olt|ogt», %a, %b : f32
  util.return %c : i1
}

// CHECK: @new_overflow_flag: refuted
util.func @new_overflow_flag(%a: i8, %b: i8) -> i8 {
  %c = arith.muli %a, %b «|overflow<nsw>» : i8
  util.return %c : i8
}

// CHECK: @hoisted_division: refuted
util.func @hoisted_division(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %safe = arith.cmpi ne, %b, %zero : i8
  «|%q = arith.divui %a, %b : i8»
  %c = scf.if %safe -> i8 {
    «%q = arith.divui %a, %b : i8|»
    scf.yield %q : i8
  } else {
    scf.yield %zero : i8
  }
  util.return %c : i8
}

// CHECK: @unsigned_loop: {{refuted|bounded}}
util.func @unsigned_loop(%n: i8, %x: i32) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  scf.for «|unsigned» %i = %zero to %n step %one : i8 {
    util.call @outside(%x) : (i32) -> ()
  }
  util.return
}

// CHECK: @late_trip: refuted
util.func @late_trip(%n: index, %x: i32, %y: i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  scf.for %i = %zero to %n step %one {
    %late = arith.cmpi eq, %i, %five : index
    %v = arith.select %late, «%x|%y», %x : i32
    util.call @outside(%v) : (i32) -> ()
  }
  util.return
}

// CHECK: @constant_bytes: refuted
util.func @constant_bytes() -> !r {
  %n = arith.constant 8 : index
  %a = stream.async.constant : !r{%n} = dense<[1, «2|3»]> : tensor<2xi32>
  util.return %a : !r
}

// CHECK: @reduction: refuted
util.func @reduction(%c: !stream.channel, %a: !r, %b: !r, %n: index) -> !r {
  %z = arith.constant 0 : index
  %out = stream.async.collective<all_reduce with «sum|product» : f32>[%n] channel(%c) %a[%z to %n for %n], %b[%z to %n for %n] : !r{%n} -> %b as !r{%n}
  util.return %out : !r
}

// CHECK: @parameter_key: refuted
util.func @parameter_key(%n: index, %at: i64) -> !r {
  %key = util.buffer.constant : !util.buffer = "«weights|biases»"
  %a, %done = stream.async.parameter.load %key[%at] : !r{%n} => !stream.timepoint
  %ready = stream.timepoint.await %done => %a : !r{%n}
  util.return %ready : !r
}

// CHECK: @unknown_attribute: refuted
util.func @unknown_attribute() {
  "novel.effect"() {mode = «1|2»} : () -> ()
  util.return
}

// CHECK: @exported_shape: {{refuted|unknown}}
util.func @exported_shape(%a: !r, %n: index, %rows: index, %more: index) -> !hal.buffer_view {
  %view = stream.tensor.export %a : tensor<?xf32>{«%rows|%more»} in !r{%n} -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}

// CHECK: @exported_element: {{refuted|unknown}}
util.func @exported_element(%a: !r, %n: index) -> !hal.buffer_view {
  %view = stream.tensor.export %a : tensor<4x«f32|i32»> in !r{%n} -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}

// CHECK: @view_offset: refuted
util.func @view_offset(%a: !r, %n: index, %from: index, %other: index, %length: index) -> !r {
  %view = stream.resource.subview %a[«%from|%other»] : !r{%n} -> !r{%length}
  util.return %view : !r
}

// CHECK: @global_keeps_old_copy: refuted
util.func @global_keeps_old_copy(%n: index, %v: i32) -> !r {
  %z = arith.constant 0 : index
  %a = stream.async.dispatch @ex::@k() : () -> !r{%n}
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  util.global.store «%copy|%a», @state : !r
  %b = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
  util.return %b : !r
}

// CHECK: @undefined_contents: refuted
util.func @undefined_contents(%n: index, %v: i32) -> !r {
  %a = stream.async.«splat %v : i32 ->|alloca :» !r{%n}
  util.return %a : !r
}

// CHECK: @switch_case: refuted
util.func @switch_case(%i: index, %x: i32, %y: i32) -> i32 {
  %v = scf.index_switch %i -> i32
  case «2|3» {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  util.return %v : i32
}

// CHECK: @memref_order: refuted
util.func @memref_order(%m: memref<4xi32>, %i: index, %j: index, %x: i32) -> i32 {
  «%v = memref.load %m[%i] : memref<4xi32>|»
  memref.store %x, %m[%j] : memref<4xi32>
  «|%v = memref.load %m[%i] : memref<4xi32>»
  util.return %v : i32
}

// A wait before the return is too late for the caller's fence.
// CHECK: @early_signal: refuted
util.func @early_signal(%a: !r, %n: index, %fence: !hal.fence) -> !r {
  %z = arith.constant 0 : index
  %now = stream.timepoint.immediate => !stream.timepoint
  %b, %done = stream.async.execute with(%a as %in: !r{%n}) -> %a{%n} {
    %out = stream.async.dispatch @ex::@k(%in[%z to %n for %n]) : (!r{%n}) -> %in{%n}
    stream.yield %out : !r{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external «%done|%now» => (%fence : !hal.fence)
  %c = «util.optimization_barrier %b : !r|stream.timepoint.await %done => %b : !r{%n}»
  util.return %c : !r
}

// CHECK: @signal_before_host_work: refuted
util.func @signal_before_host_work(%a: !r, %n: index, %v: i32, %p: i1, %fence: !hal.fence) -> !r {
  %z = arith.constant 0 : index
  «|hal.fence.signal<%fence : !hal.fence>»
  %b = scf.if %p -> !r {
    %filled = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
    scf.yield %filled : !r
  } else {
    scf.yield %a : !r
  }
  «%c, %due = stream.timepoint.barrier %b : !r{%n} => !stream.timepoint|»
  «stream.timepoint.chain_external %due => (%fence : !hal.fence)|»
  util.return «%c|%b» : !r
}

util.global private @left : !hal.device
util.global private @right : !hal.device

// Equal work that may run anywhere is no excuse.
// CHECK: @copy_of_unplaced_splat: refuted
util.func @copy_of_unplaced_splat(%n: index, %v: i32) -> (!r, !r) {
  %a = stream.async.splat «|on(#hal.device.affinity<@left>)» %v : i32 -> !r{%n}
  %b = stream.async.clone on(#hal.device.affinity<«@left|@right»>) %a : !r{%n} -> !r{%n}
  util.return %a, %b : !r, !r
}

// CHECK: @devices_swapped_between_branches: refuted
util.func @devices_swapped_between_branches(%n: index, %p: i1) -> !r {
  %a = scf.if %p -> !r {
    %x = stream.async.dispatch on(#hal.device.affinity<«@left|@right»>) @ex::@k() : () -> !r{%n}
    scf.yield %x : !r
  } else {
    %y = stream.async.dispatch on(#hal.device.affinity<«@right|@left»>) @ex::@k() : () -> !r{%n}
    scf.yield %y : !r
  }
  util.return %a : !r
}
