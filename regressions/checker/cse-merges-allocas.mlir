// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two scratch buffers of one size are merged, so the second fill overwrites the first.
util.func public @main() -> !stream.resource<transient> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %a = stream.async.alloca : !stream.resource<transient>{%c64}
  %b = stream.async.alloca : !stream.resource<transient>{%c64}
  %p = stream.async.fill %c1_i32, %a[%c0 to %c64 for %c64] : i32 -> %a as !stream.resource<transient>{%c64}
  %q = stream.async.fill %c2_i32, %b[%c0 to %c64 for %c64] : i32 -> %b as !stream.resource<transient>{%c64}
  %r = stream.async.dispatch @ex::@sub(%p[%c0 to %c64 for %c64], %q[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}, !stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  util.return %r : !stream.resource<transient>
}
