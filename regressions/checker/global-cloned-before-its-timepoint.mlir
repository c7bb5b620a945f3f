// weir-regression: 1
// target: checker
// compiler: weir
// fault: A global is cloned without waiting for the timepoint that guards it.
util.global private mutable @g : !stream.resource<external>
util.global private mutable @g__timepoint : !stream.timepoint
util.func public @f() -> (!stream.resource<external>, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %ready = util.global.load @g__timepoint : !stream.timepoint
  %a = util.global.load @g : !stream.resource<external>
  %r, %read = stream.async.execute await(%ready) => with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  %done = stream.timepoint.join max(%ready, %read) => !stream.timepoint
  util.return %r, %done : !stream.resource<external>, !stream.timepoint
}
