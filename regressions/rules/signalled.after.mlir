// expect: refuted cycle
util.func public @main(%device: !hal.device) {
  %fence = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %forever = arith.constant -1 : i32
  %status = hal.fence.await until([%fence]) timeout_millis(%forever) flags("None") : i32
  util.return
}
