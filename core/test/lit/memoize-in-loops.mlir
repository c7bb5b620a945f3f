// RUN: weir-opt %s --iree-hal-outline-memoize-regions -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: weir-verify %s %t.mlir

util.global private @first : !hal.device
util.global private @second : !hal.device

// Each loop-carried device is traced to its own global.
// CHECK: util.initializer
// CHECK: util.global.load {{.*}}@first
// CHECK-NOT: util.global.load {{.*}}@second
// CHECK: util.return
util.func public @carried(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %any = arith.constant -1 : i64
  %first = util.global.load @first : !hal.device
  %second = util.global.load @second : !hal.device
  %last:2 = scf.for %i = %zero to %n step %one iter_args(%a = %first, %b = %second) -> (!hal.device, !hal.device) {
    %kept = hal.device.memoize<%a : !hal.device> affinity(%any) -> i32 {
      %value = arith.constant 7 : i32
      hal.return %value : i32
    }
    util.call @observe(%kept) : (i32) -> ()
    scf.yield %a, %b : !hal.device, !hal.device
  }
  util.return
}
util.func private @observe(i32)
