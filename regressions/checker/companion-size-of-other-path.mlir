// weir-regression: 1
// target: checker
// compiler: weir
// fault: A global gains a timepoint, and a result goes wrong on the path on which the global has its other size.
util.global private mutable @g : !stream.resource<variable>
util.func public @main(%wide: i1, %v: i32) -> i32 {
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %n = arith.select %wide, %c128, %c64 : index
  %r = stream.async.splat %v : i32 -> !stream.resource<variable>{%n}
  util.global.store %r, @g : !stream.resource<variable>
  %g = util.global.load @g : !stream.resource<variable>
  scf.if %wide {
    %a = stream.async.clone %g : !stream.resource<variable>{%c128} -> !stream.resource<external>{%c128}
  } else {
    %b = stream.async.clone %g : !stream.resource<variable>{%c64} -> !stream.resource<external>{%c64}
  }
  %k = arith.extui %wide : i1 to i32
  util.return %k : i32
}
