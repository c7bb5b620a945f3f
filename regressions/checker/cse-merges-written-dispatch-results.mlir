// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two equal dispatches are merged, though each result is then written in place by a different op.
util.func public @main(%x: !stream.resource<transient>) -> (!stream.resource<transient>, !stream.resource<transient>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %seed0 = stream.async.dispatch @ex::@seed(%x[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %seed1 = stream.async.dispatch @ex::@seed(%x[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %a = stream.async.dispatch @ex::@init(%seed0[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %b = stream.async.dispatch @ex::@init(%seed1[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %p = stream.async.fill %c1_i32, %a[%c0 to %c16 for %c16] : i32 -> %a as !stream.resource<transient>{%c64}
  %q = stream.async.fill %c2_i32, %b[%c16 to %c32 for %c16] : i32 -> %b as !stream.resource<transient>{%c64}
  util.return %p, %q : !stream.resource<transient>, !stream.resource<transient>
}
