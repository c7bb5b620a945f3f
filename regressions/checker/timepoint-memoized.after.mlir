// expect: unknown
util.func public @main(%d: !hal.device, %q: i64, %t: !stream.timepoint) -> (i32, !stream.timepoint) {
  %r, %u = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32, !stream.timepoint {
    %x = arith.constant 7 : i32
    hal.return %x, %t : i32, !stream.timepoint
  }
  util.return %r, %u : i32, !stream.timepoint
}
