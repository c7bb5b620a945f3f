// expect: unknown
util.func public @f(%w: !hal.fence) {
  %m = arith.constant -1 : i32
  %s = hal.fence.await until([%w]) timeout_millis(%m) flags("None") : i32
  util.return
}
