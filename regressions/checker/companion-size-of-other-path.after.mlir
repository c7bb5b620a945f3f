// expect: refuted value
util.global private mutable @g : !stream.resource<variable>
util.global private mutable @g__timepoint = #stream.timepoint<immediate> : !stream.timepoint
util.func public @main(%wide: i1, %v: i32) -> i32 {
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %n = arith.select %wide, %c128, %c64 : index
  %r = stream.async.splat %v : i32 -> !stream.resource<variable>{%n}
  %now = stream.timepoint.immediate => !stream.timepoint
  util.global.store %now, @g__timepoint : !stream.timepoint
  util.global.store %r, @g : !stream.resource<variable>
  %g = util.global.load @g : !stream.resource<variable>
  scf.if %wide {
    %a = stream.async.clone %g : !stream.resource<variable>{%c128} -> !stream.resource<external>{%c128}
  } else {
    %b = stream.async.clone %g : !stream.resource<variable>{%c64} -> !stream.resource<external>{%c64}
  }
  %k = arith.constant 0 : i32
  util.return %k : i32
}
