// expect: refuted
util.global private mutable @state__timepoint = #stream.timepoint<immediate> : !stream.timepoint
util.global private mutable @state : !stream.resource<variable>
util.initializer {
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %first = stream.async.splat %one : i32 -> !stream.resource<variable>{%c64}
  %now = stream.timepoint.immediate => !stream.timepoint
  util.global.store %now, @state__timepoint : !stream.timepoint
  util.global.store %first, @state : !stream.resource<variable>
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %c64 = arith.constant 64 : index
  %held = util.global.load @state : !stream.resource<variable>
  %copy = stream.async.clone %held : !stream.resource<variable>{%c64} -> !stream.resource<external>{%c64}
  util.return %copy : !stream.resource<external>
}
util.func public @set(%v: i32) {
  %c64 = arith.constant 64 : index
  %new, %done = stream.async.execute with() -> !stream.resource<variable>{%c64} {
    %filled = stream.async.splat %v : i32 -> !stream.resource<variable>{%c64}
    stream.yield %filled : !stream.resource<variable>{%c64}
  } => !stream.timepoint
  util.global.store %done, @state__timepoint : !stream.timepoint
  util.global.store %new, @state : !stream.resource<variable>
  util.return
}
