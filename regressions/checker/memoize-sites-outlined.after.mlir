// expect: unknown
util.func private @get(%d: !hal.device, %q: i64, %x: i32) -> i32 {
  %a = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    hal.return %x : i32
  }
  util.return %a : i32
}
util.func public @f(%d: !hal.device, %q: i64) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = util.call @get(%d, %q, %one) : (!hal.device, i64, i32) -> i32
  %b = util.call @get(%d, %q, %two) : (!hal.device, i64, i32) -> i32
  util.return %a, %b : i32, i32
}
