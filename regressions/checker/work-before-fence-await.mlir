// weir-regression: 1
// target: prove
// compiler: weir
// fault: Work that reads an argument is submitted before the host has waited for the caller's fence. That was proved.
util.func public @main(%a: !stream.resource<transient>, %filled: !hal.fence) -> !stream.resource<transient> {
  %c8 = arith.constant 8 : index
  %forever = arith.constant -1 : i32
  %status = hal.fence.await until([%filled]) timeout_millis(%forever) flags("None") : i32
  %copy = stream.async.clone %a : !stream.resource<transient>{%c8} -> !stream.resource<transient>{%c8}
  util.return %copy : !stream.resource<transient>
}
