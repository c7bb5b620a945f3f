// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER memoizes %t, so a second call returns the first call's timepoint.
util.func public @main(%d: !hal.device, %q: i64, %t: !stream.timepoint) -> (i32, !stream.timepoint) {
  %r = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    %x = arith.constant 7 : i32
    hal.return %x : i32
  }
  util.return %r, %t : i32, !stream.timepoint
}
