// weir-regression: 1
// target: checker
// compiler: weir
// fault: A write to the storage of a global sinks below an assert, so a failed call leaves other bytes to the next one.
util.global private mutable @g : !stream.resource<external>
util.func public @f(%ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %a = util.global.load @g : !stream.resource<external>
  %t = stream.cmd.execute await(%now) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  cf.assert %ok, "bad"
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %a = util.global.load @g : !stream.resource<external>
  util.return %a : !stream.resource<external>
}
