// Storage that cannot be the same costs no order.
// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled
// RUN: weir-verify %s

!v = !stream.resource<variable>
#a = #hal.device.affinity<@a>
#b = #hal.device.affinity<@b>
#c = #hal.device.affinity<@c>
util.global private mutable @state : !v

// CHECK-LABEL: @a_rebound_variable
// CHECK-NOT: await(
// CHECK: util.return
util.func @a_rebound_variable(%x: i32, %n: index) -> !v {
  %c0 = arith.constant 0 : index
  %old = util.global.load @state : !v
  %fresh = stream.resource.alloc : !v{%n}
  util.global.store %fresh, @state : !v
  %new = util.global.load @state : !v
  %read = stream.async.dispatch on(#a) @ex::@k(%old[%c0 to %n for %n]) : (!v{%n}) -> !v{%n}
  %filled = stream.async.fill on(#b) %x, %new[%c0 to %n for %n] : i32 -> %new as !v{%n}
  util.return %read : !v
}

// CHECK-LABEL: @a_variable_that_may_not_be_rebound
// CHECK: %[[READ:[^ ]+]] = stream.async.execute on(#hal.device.affinity<@a>)
// CHECK: stream.async.execute on(#hal.device.affinity<@b>) await(%[[READ]])
util.func @a_variable_that_may_not_be_rebound(%x: i32, %n: index, %flag: i1) -> !v {
  %c0 = arith.constant 0 : index
  %old = util.global.load @state : !v
  scf.if %flag {
    %fresh = stream.resource.alloc : !v{%n}
    util.global.store %fresh, @state : !v
  }
  %new = util.global.load @state : !v
  %read = stream.async.dispatch on(#a) @ex::@k(%old[%c0 to %n for %n]) : (!v{%n}) -> !v{%n}
  %filled = stream.async.fill on(#b) %x, %new[%c0 to %n for %n] : i32 -> %new as !v{%n}
  util.return %read : !v
}

// Each write waits for the read of all bytes, but not for the other.
// CHECK-LABEL: @disjoint_ranges
// CHECK: %[[READ:[^ ]+]] = stream.async.execute on(#hal.device.affinity<@a>)
// CHECK-DAG: stream.async.execute on(#hal.device.affinity<@b>) await(%[[READ]])
// CHECK-DAG: stream.async.execute on(#hal.device.affinity<@c>) await(%[[READ]])
util.func @disjoint_ranges(%whole: !v, %x: i32) -> !v {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %read = stream.async.dispatch on(#a) @ex::@k(%whole[%c0 to %c32 for %c32]) : (!v{%c32}) -> !v{%c32}
  %low = stream.async.fill on(#b) %x, %whole[%c0 to %c16 for %c16] : i32 -> %whole as !v{%c32}
  %high = stream.async.fill on(#c) %x, %whole[%c16 to %c32 for %c16] : i32 -> %whole as !v{%c32}
  util.return %read : !v
}

// CHECK-LABEL: @ranges_that_meet_through_a_view
// CHECK: %[[READ:[^ ]+]] = stream.async.execute on(#hal.device.affinity<@a>)
// CHECK: stream.async.execute on(#hal.device.affinity<@b>) await(%[[READ]])
util.func @ranges_that_meet_through_a_view(%whole: !v, %x: i32) -> !v {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %view = stream.resource.subview %whole[%c16] : !v{%c32} -> !v{%c16}
  %read = stream.async.dispatch on(#a) @ex::@k(%view[%c0 to %c8 for %c8]) : (!v{%c16}) -> !v{%c32}
  %high = stream.async.fill on(#b) %x, %whole[%c16 to %c32 for %c16] : i32 -> %whole as !v{%c32}
  util.return %read : !v
}

util.func private @read_state(%unused: !v, %n: index) -> !v {
  %state = util.global.load @state : !v
  %copy = stream.async.clone %state : !v{%n} -> !v{%n}
  util.return %copy : !v
}

// The operand is other storage, but the callee reaches the global by itself.
// CHECK-LABEL: @a_call_waits_for_a_global
// CHECK: %[[FILLED:[a-z_0-9]+]] = stream.async.execute on(#hal.device.affinity<@c>)
// CHECK: stream.timepoint.{{await|join}} {{.*}}%[[FILLED]]
// CHECK: util.call @read_state
util.func @a_call_waits_for_a_global(%x: i32, %n: index) -> !v {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %made = stream.async.dispatch on(#a) @ex::@k() : () -> !v{%n}
  %own = stream.async.fill on(#b) %x, %made[%c0 to %c4 for %c4] : i32 -> %made as !v{%n}
  %state = util.global.load @state : !v
  %filled = stream.async.fill on(#c) %x, %state[%c0 to %c4 for %c4] : i32 -> %state as !v{%n}
  %copy = util.call @read_state(%own, %n) : (!v, index) -> !v
  util.return %copy : !v
}
