util.global private mutable @g : !stream.resource<variable>
util.global private mutable @g__timepoint = #stream.timepoint<immediate> : !stream.timepoint
util.initializer {
  %c64 = arith.constant 64 : index
  %c0 = arith.constant 0 : index
  %v = arith.constant 1 : i32
  %r = stream.resource.alloc uninitialized : !stream.resource<variable>{%c64}
  %t = stream.cmd.execute with(%r as %a: !stream.resource<variable>{%c64}) {
    stream.cmd.fill %v, %a[%c0 for %c64] : i32 -> !stream.resource<variable>{%c64}
  } => !stream.timepoint
  util.global.store %r, @g : !stream.resource<variable>
  util.global.store %t, @g__timepoint : !stream.timepoint
  util.return
}
util.func public @read() -> (!stream.resource<external>, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %g = util.global.load @g : !stream.resource<variable>
  %ready = util.global.load @g__timepoint : !stream.timepoint
  %out = stream.resource.alloc uninitialized : !stream.resource<external>{%c64}
  %read = stream.cmd.execute await(%ready) => with(%g as %a: !stream.resource<variable>{%c64}, %out as %o: !stream.resource<external>{%c64}) {
    stream.cmd.copy %a[%c0], %o[%c0], %c64 : !stream.resource<variable>{%c64} -> !stream.resource<external>{%c64}
  } => !stream.timepoint
  util.global.store %ready, @g__timepoint : !stream.timepoint
  util.return %out, %read : !stream.resource<external>, !stream.timepoint
}
