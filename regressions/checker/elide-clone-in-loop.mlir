// weir-regression: 1
// target: checker
// compiler: weir
// fault: A loop clones a value from outside and changes the clone, and without the clone each trip sees the change of the trip before.
util.func public @main(%x: !stream.resource<transient>, %n: index) -> !stream.resource<transient> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c0_i32 = arith.constant 0 : i32
  %base = stream.async.dispatch @ex::@make(%x[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %zero = stream.async.splat %c0_i32 : i32 -> !stream.resource<transient>{%c64}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %zero) -> (!stream.resource<transient>) {
    %own = stream.async.clone %base : !stream.resource<transient>{%c64} -> !stream.resource<transient>{%c64}
    %changed = stream.async.dispatch @ex::@bump(%own[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> %own{%c64}
    %spare = stream.async.clone %changed : !stream.resource<transient>{%c64} -> !stream.resource<transient>{%c64}
    %sum = stream.async.dispatch @ex::@add(%acc[%c0 to %c64 for %c64], %spare[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}, !stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
    scf.yield %sum : !stream.resource<transient>
  }
  util.return %r : !stream.resource<transient>
}
