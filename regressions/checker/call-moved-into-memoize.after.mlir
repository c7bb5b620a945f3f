// expect: unknown
util.func private @tick()
util.func public @f(%d: !hal.device, %q: i64) -> i32 {
  %r = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    util.call @tick() : () -> ()
    %v = arith.constant 7 : i32
    hal.return %v : i32
  }
  util.return %r : i32
}
