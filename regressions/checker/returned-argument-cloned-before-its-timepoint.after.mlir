// expect: refuted race
util.func public @f(%a: !stream.resource<external>, %ready: !stream.timepoint) -> (!stream.resource<external>, !stream.resource<external>, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %r, %read = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  %done = stream.timepoint.join max(%ready, %read) => !stream.timepoint
  util.return %a, %r, %done : !stream.resource<external>, !stream.resource<external>, !stream.timepoint
}
