// expect: unknown
util.global private mutable @g : !stream.resource<variable>
util.global private mutable @g__timepoint : !stream.timepoint
util.func public @f(%ok: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %r, %t = stream.async.execute with() -> !stream.resource<variable>{%n} {
    %y = stream.async.splat %one : i32 -> !stream.resource<variable>{%n}
    stream.yield %y : !stream.resource<variable>{%n}
  } => !stream.timepoint
  util.global.store %r, @g : !stream.resource<variable>
  cf.assert %ok, "bad"
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.return
}
util.func public @get() -> !stream.resource<variable> {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t = util.global.load @g__timepoint : !stream.timepoint
  %g = util.global.load @g : !stream.resource<variable>
  %r = stream.timepoint.await sync %t => %g : !stream.resource<variable>{%n}
  %c = stream.async.clone %r : !stream.resource<variable>{%n} -> !stream.resource<variable>{%n}
  util.return %c : !stream.resource<variable>
}
