// expect: unknown
util.func public @f(%a: !hal.fence, %b: !hal.fence, %c: !hal.fence, %d: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %ab = hal.fence.join at([%a, %b]) flags("None") -> !hal.fence
  %cd = hal.fence.join at([%c, %d]) flags("None") -> !hal.fence
  %s = hal.fence.await until([%ab]) timeout_millis(%m) flags("None") : i32
  %t = hal.fence.await until([%cd]) timeout_millis(%m) flags("None") : i32
  util.status.check_ok %s, "failed"
  util.return
}
