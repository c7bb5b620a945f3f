// weir-regression: 1
// target: checker
// compiler: weir
// fault: A load of a global is moved above a branch that stores to it.
util.global private mutable @state : !stream.resource<variable>
util.func public @main(%p: i1) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c4_i32 = arith.constant 4 : i32
  scf.if %p {
    %s = stream.async.splat %c4_i32 : i32 -> !stream.resource<variable>{%c64}
    util.global.store %s, @state : !stream.resource<variable>
  }
  %g = util.global.load @state : !stream.resource<variable>
  %r = stream.async.dispatch @ex::@read(%g[%c0 to %c64 for %c64]) : (!stream.resource<variable>{%c64}) -> !stream.resource<external>{%c64}
  util.return %r : !stream.resource<external>
}
