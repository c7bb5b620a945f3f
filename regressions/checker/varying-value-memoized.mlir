// weir-regression: 1
// target: checker
// compiler: weir
// fault: A load of a mutable global is put in a memoize region, so later calls get the first value.
util.global private mutable @g : i32
util.func public @f(%d: !hal.device, %q: i64) -> i32 {
  %v = util.global.load @g : i32
  %w = arith.addi %v, %v : i32
  util.global.store %w, @g : i32
  util.return %v : i32
}
