// expect: unknown
util.func public @f(%a: !stream.resource<external>, %s: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %u = arith.select %ok, %t, %now : !stream.timepoint
  stream.timepoint.chain_external %u => (%s : !hal.fence)
  cf.assert %ok, "bad"
  util.return
}
