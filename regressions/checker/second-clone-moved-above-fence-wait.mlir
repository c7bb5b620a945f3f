// weir-regression: 1
// target: checker
// compiler: weir
// fault: The clone that followed the wait on the fence now precedes it, next to an unused equal clone that always did.
util.func public @second_clone_moved_above_fence_wait(%a: !stream.resource<external>, %f: !hal.fence) -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %forever = arith.constant -1 : i32
  %unused = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %status = hal.fence.await until([%f]) timeout_millis(%forever) flags("None") : i32
  %r = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
