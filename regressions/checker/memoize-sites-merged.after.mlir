// expect: unknown
util.func public @f(%d: !hal.device, %q: i64, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %r = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    %x = arith.select %c, %one, %two : i32
    hal.return %x : i32
  }
  util.return %r : i32
}
