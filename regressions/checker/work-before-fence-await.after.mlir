// expect: refuted race
util.func public @main(%a: !stream.resource<transient>, %filled: !hal.fence) -> !stream.resource<transient> {
  %c8 = arith.constant 8 : index
  %forever = arith.constant -1 : i32
  %copy, %done = stream.async.execute with(%a as %source: !stream.resource<transient>{%c8}) -> !stream.resource<transient>{%c8} {
    %made = stream.async.clone %source : !stream.resource<transient>{%c8} -> !stream.resource<transient>{%c8}
    stream.yield %made : !stream.resource<transient>{%c8}
  } => !stream.timepoint
  %status = hal.fence.await until([%filled]) timeout_millis(%forever) flags("None") : i32
  %ready = stream.timepoint.await %done => %copy : !stream.resource<transient>{%c8}
  util.return %ready : !stream.resource<transient>
}
