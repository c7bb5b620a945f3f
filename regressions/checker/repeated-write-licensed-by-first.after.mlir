// expect: unknown
util.func public @f(%a: !stream.resource<external>, %s1: !hal.fence, %w: !hal.fence, %s2: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t0 = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %two, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t1 => (%s1 : !hal.fence)
  %read = stream.timepoint.import %w : (!hal.fence) => !stream.timepoint
  %j = stream.timepoint.join max(%t1, %read) => !stream.timepoint
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %e = stream.timepoint.join max(%t2, %read) => !stream.timepoint
  stream.timepoint.chain_external %e => (%s2 : !hal.fence)
  util.return
}
