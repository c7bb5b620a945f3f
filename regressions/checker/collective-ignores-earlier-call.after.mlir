// expect: unknown
util.global private mutable @last : !stream.timepoint
util.func public @f(%ch: !stream.channel) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %w = util.global.load @last : !stream.timepoint
  %t = stream.cmd.execute await(%w) => with() {
  } => !stream.timepoint
  %s = stream.async.splat %one : i32 -> !stream.resource<transient>{%n}
  %k = arith.constant 32 : index
  %u = stream.cmd.execute with(%s as %y: !stream.resource<transient>{%n}) {
    stream.cmd.collective<send : si32>[%k] channel(%ch) param(%one : i32) {
      ro %y[%c0 for %n] : !stream.resource<transient>{%n}
    }
  } => !stream.timepoint
  %j = stream.timepoint.join max(%t, %u) => !stream.timepoint
  util.global.store %j, @last : !stream.timepoint
  util.return
}
