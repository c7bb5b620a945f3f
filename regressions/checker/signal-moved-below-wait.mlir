// weir-regression: 1
// target: checker
// compiler: weir
// fault: A fence is signalled only after the wait on another, which hangs a caller that signals the second in answer to the first.
util.func public @signal_moved_below_wait(%request: !hal.fence, %reply: !hal.fence) {
  %forever = arith.constant -1 : i32
  hal.fence.signal<%request : !hal.fence>
  %status = hal.fence.await until([%reply]) timeout_millis(%forever) flags("None") : i32
  util.return
}
