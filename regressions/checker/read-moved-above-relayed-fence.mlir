// weir-regression: 1
// target: checker
// compiler: weir
// fault: A read of the argument moves above the wait on a fence of the function's own, which only relays the caller's fence.
util.func public @read_moved_above_relayed_fence(%device: !hal.device, %a: !stream.resource<external>, %ready: !hal.fence) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %forever = arith.constant -1 : i32
  %relay = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %t = stream.timepoint.import %ready : (!hal.fence) => !stream.timepoint
  stream.timepoint.chain_external %t => (%relay : !hal.fence)
  %status = hal.fence.await until([%relay]) timeout_millis(%forever) flags("None") : i32
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
