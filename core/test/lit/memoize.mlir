// RUN: weir-opt %s --iree-hal-outline-memoize-regions -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=hal.device.memoize < %t.mlir
// RUN: weir-verify %s %t.mlir

util.global private @device : !hal.device
util.global private mutable @count : i32
util.global private @base : i32

util.func private @helper(%device: !hal.device) -> i32 {
  %any = arith.constant -1 : i64
  %kept = hal.device.memoize<%device : !hal.device> affinity(%any) -> i32 {
    %base = util.global.load @base : i32
    %square = arith.muli %base, %base : i32
    hal.return %square : i32
  }
  util.return %kept : i32
}

// The result is computed after the global that it reads.
// CHECK: util.global.store %{{.*}}, @base
// CHECK: util.initializer
// CHECK: util.call @__helper_memoize_apply
util.initializer {
  %seven = arith.constant 7 : i32
  util.global.store %seven, @base : i32
  util.return
}

util.func public @main() -> (i32, i32) {
  %device = util.global.load @device : !hal.device
  %any = arith.constant -1 : i64
  %once = util.call @helper(%device) : (!hal.device) -> i32
  %each = hal.device.memoize<%device : !hal.device> affinity(%any) -> i32 {
    %count = util.global.load @count : i32
    hal.return %count : i32
  }
  util.return %once, %each : i32, i32
}

// A region that reads a mutable global runs at each use.
// RUN: FileCheck %s --check-prefix=USES < %t.mlir
// USES-LABEL: util.func private @helper
// USES: util.call @__helper_memoize_lookup
// USES-LABEL: util.func public @main
// USES: util.call @__main_memoize_apply
