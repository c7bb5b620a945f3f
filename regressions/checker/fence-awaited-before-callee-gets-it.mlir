// weir-regression: 1
// target: checker
// compiler: weir
// fault: The wait for a fence moves above the call that is to signal it, so the function hangs.
util.func private @start(%f: !hal.fence)
util.func public @f(%d: !hal.device) {
  %m = arith.constant -1 : i32
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  util.call @start(%f) : (!hal.fence) -> ()
  %s = hal.fence.await until([%f]) timeout_millis(%m) flags("None") : i32
  util.return
}
