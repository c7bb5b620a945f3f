// expect: unknown
util.global private mutable @g : i32
util.func public @f(%d: !hal.device, %q: i64) -> i32 {
  %v = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
    %x = util.global.load @g : i32
    hal.return %x : i32
  }
  %w = arith.addi %v, %v : i32
  util.global.store %w, @g : i32
  util.return %v : i32
}
