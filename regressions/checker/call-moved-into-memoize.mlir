// weir-regression: 1
// target: checker
// compiler: weir
// fault: A call moves into a memoize region, so only the first run of the function makes it.
util.func private @tick()
util.func public @f(%d: !hal.device, %q: i64) -> i32 {
  util.call @tick() : () -> ()
  %r = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    %v = arith.constant 7 : i32
    hal.return %v : i32
  }
  util.return %r : i32
}
