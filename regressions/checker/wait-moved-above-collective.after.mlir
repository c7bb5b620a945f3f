// expect: unknown
util.func public @f(%ch: !stream.channel, %peer: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %k = arith.constant 32 : index
  %s = stream.async.splat %one : i32 -> !stream.resource<transient>{%n}
  %w = hal.fence.await until([%peer]) timeout_millis(%m) flags("None") : i32
  %u = stream.cmd.execute with(%s as %y: !stream.resource<transient>{%n}) {
    stream.cmd.collective<send : si32>[%k] channel(%ch) param(%one : i32) {
      ro %y[%c0 for %n] : !stream.resource<transient>{%n}
    }
  } => !stream.timepoint
  util.return
}
