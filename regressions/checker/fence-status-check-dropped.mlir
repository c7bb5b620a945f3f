// weir-regression: 1
// target: checker
// compiler: weir
// fault: The status of a wait is no longer checked, so a failed fence goes unnoticed.
util.func public @f(%w: !hal.fence) {
  %m = arith.constant -1 : i32
  %s = hal.fence.await until([%w]) timeout_millis(%m) flags("None") : i32
  util.status.check_ok %s, "failed"
  util.return
}
