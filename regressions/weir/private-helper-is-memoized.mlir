// weir-regression: 1
// target: memoize
// compiler: weir
// fault: A private function was judged on devices that none of its callers gives.
util.global private @device : !hal.device
util.func private @helper(%device: !hal.device, %queues: i64) -> i32 {
  %kept = hal.device.memoize<%device : !hal.device> affinity(%queues) -> i32 {
    %five = arith.constant 5 : i32
    hal.return %five : i32
  }
  util.return %kept : i32
}
util.func public @main() -> i32 {
  %device = util.global.load @device : !hal.device
  %any = arith.constant -1 : i64
  %value = util.call @helper(%device, %any) : (!hal.device, i64) -> i32
  util.return %value : i32
}
