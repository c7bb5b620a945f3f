// weir-regression: 1
// target: checker
// compiler: weir
// fault: A call that ran only once the caller's fence was reached now runs before the wait.
util.func private @report_finished()
util.func public @call_moved_above_fence_wait(%f: !hal.fence) {
  %forever = arith.constant -1 : i32
  %status = hal.fence.await until([%f]) timeout_millis(%forever) flags("None") : i32
  util.call @report_finished() : () -> ()
  util.return
}
