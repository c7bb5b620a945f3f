// expect: unknown
util.global private mutable @g : !stream.resource<external>
util.global private mutable @ready : !stream.timepoint
util.func public @f(%ok: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<external>
  %old = util.global.load @ready : !stream.timepoint
  %t = stream.cmd.execute await(%old) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  cf.assert %ok, "bad"
  util.global.store %t, @ready : !stream.timepoint
  util.return
}
util.func public @get() -> (!stream.resource<external>, !stream.timepoint) {
  %t = util.global.load @ready : !stream.timepoint
  %g = util.global.load @g : !stream.resource<external>
  util.return %g, %t : !stream.resource<external>, !stream.timepoint
}
