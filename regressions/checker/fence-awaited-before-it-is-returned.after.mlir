// expect: refuted cycle
util.func public @f(%d: !hal.device) -> !hal.fence {
  %m = arith.constant -1 : i32
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  %s = hal.fence.await until([%f]) timeout_millis(%m) flags("None") : i32
  util.return %f : !hal.fence
}
