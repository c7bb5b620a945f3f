// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two memoize regions become one in a helper, so the second use gets the cached 1 and not 2.
util.func public @f(%d: !hal.device, %q: i64) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    hal.return %one : i32
  }
  %b = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    hal.return %two : i32
  }
  util.return %a, %b : i32, i32
}
