// expect: unknown
util.func public @f(%a: !stream.resource<external>, %s1: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %v = arith.select %ok, %one, %two : i32
  %t = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %v, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%s1 : !hal.fence)
  cf.assert %ok, "bad"
  util.return
}
