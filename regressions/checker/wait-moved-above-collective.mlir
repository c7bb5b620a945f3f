// weir-regression: 1
// target: checker
// compiler: weir
// fault: A wait for the caller's fence moves above a send, so a peer that signals the fence after receiving hangs.
util.func public @f(%ch: !stream.channel, %peer: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %k = arith.constant 32 : index
  %s = stream.async.splat %one : i32 -> !stream.resource<transient>{%n}
  %u = stream.cmd.execute with(%s as %y: !stream.resource<transient>{%n}) {
    stream.cmd.collective<send : si32>[%k] channel(%ch) param(%one : i32) {
      ro %y[%c0 for %n] : !stream.resource<transient>{%n}
    }
  } => !stream.timepoint
  %w = hal.fence.await until([%peer]) timeout_millis(%m) flags("None") : i32
  util.return
}
