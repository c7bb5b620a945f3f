// weir-regression: 1
// target: checker
// compiler: weir
// fault: The argument holds other bytes at the first signal, while the function waits for the caller to read them.
util.func public @f(%a: !stream.resource<staging>, %s1: !hal.fence, %w: !hal.fence) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  stream.timepoint.chain_external %now => (%s1 : !hal.fence)
  %st = hal.fence.await until([%w]) timeout_millis(%m) flags("None") : i32
  stream.resource.store %two, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  util.return
}
