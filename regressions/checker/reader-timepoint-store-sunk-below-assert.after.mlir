// expect: unknown
util.global private mutable @g : !stream.resource<variable>
util.global private mutable @g__timepoint : !stream.timepoint
util.func public @f(%out: !stream.resource<external>, %done: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<variable>
  %old = util.global.load @g__timepoint : !stream.timepoint
  %t = stream.cmd.execute await(%old) => with(%a as %x: !stream.resource<variable>{%n}, %out as %y: !stream.resource<external>{%n}) {
    stream.cmd.copy %x[%c0], %y[%c0], %n : !stream.resource<variable>{%n} -> !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  cf.assert %ok, "bad"
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.return
}
util.func public @overwrite() {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<variable>
  %old = util.global.load @g__timepoint : !stream.timepoint
  %t = stream.cmd.execute await(%old) => with(%a as %x: !stream.resource<variable>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<variable>{%n}
  } => !stream.timepoint
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.return
}
