// expect: refuted race
util.func public @f(%a: !stream.resource<external>, %ready: !hal.fence) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %o = arith.constant 0 : i64
  %key = util.buffer.constant : !util.buffer = "w"
  %w = stream.timepoint.import %ready : (!hal.fence) => !stream.timepoint
  %s = stream.resource.alloc uninitialized : !stream.resource<external>{%n}
  %t = stream.cmd.parameter.read %key[%o] -> %s[%c0 for %n] : !stream.resource<external>{%n} => !stream.timepoint
  %j = stream.timepoint.join max(%t, %w) => !stream.timepoint
  %r = stream.timepoint.await %j => %s : !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
