// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>
util.global private @near : !hal.device
util.global private @far : !hal.device

// CHECK-LABEL: @a_splat_stays_on_the_device_of_its_function
// CHECK: stream.async.execute on(#hal.device.affinity<@near>)
// CHECK-NEXT: stream.async.splat
// CHECK: stream.async.execute on(#hal.device.affinity<@far>)
// CHECK-NEXT: stream.async.dispatch
util.func @a_splat_stays_on_the_device_of_its_function(%n: index, %v: i32) -> !r
    attributes {stream.affinity = #hal.device.affinity<@near>} {
  %z = arith.constant 0 : index
  %a = stream.async.splat %v : i32 -> !r{%n}
  %b = stream.async.dispatch on(#hal.device.affinity<@far>) @ex::@read(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %b : !r
}

// CHECK-LABEL: @a_splat_stays_out_of_a_branch_with_another_device
// CHECK: stream.async.execute on(#hal.device.affinity<@near>)
// CHECK-NEXT: stream.async.splat
// CHECK: scf.if
// CHECK-NEXT: stream.async.execute on(#hal.device.affinity<@far>)
util.func @a_splat_stays_out_of_a_branch_with_another_device(%other: !r, %n: index, %v: i32, %p: i1) -> !r
    attributes {stream.affinity = #hal.device.affinity<@near>} {
  %z = arith.constant 0 : index
  %a = stream.async.splat %v : i32 -> !r{%n}
  %c = scf.if %p -> !r {
    %b = stream.async.dispatch @ex::@read(%a[%z to %n for %n]) : (!r{%n}) -> !r{%n}
    scf.yield %b : !r
  } else {
    scf.yield %other : !r
  } {stream.affinity = #hal.device.affinity<@far>}
  util.return %c : !r
}
