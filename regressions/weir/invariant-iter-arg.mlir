// weir-regression: 1
// target: prove
// compiler: weir
// fault: Dropping an invariant iter_arg read a vector that was gone. It takes ASan to see that.
util.global private mutable @g0 : !stream.resource<transient>
util.global private mutable @g1 : !stream.resource<transient>
util.global private mutable @count : i32
util.func private @observe(!stream.resource<transient>, i32) -> i32
util.func private @mutate(%target: !stream.resource<transient>) -> %target
util.func private @step(%state: !stream.resource<transient>, %input: !stream.resource<transient>, %size: index) -> %state {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %next = stream.async.dispatch @kernels::@step(%state[%c0 to %size for %size], %input[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%size}, !stream.resource<transient>{%c16}) -> %state{%size}
  util.return %next : !stream.resource<transient>
}
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %channel: !stream.channel) -> (!stream.resource<transient>, !stream.resource<transient>, i32) {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %v0 = stream.async.transfer %b : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
  %v1, %v2 = scf.for %v3 = %c0 to %n step %c1 iter_args(%v4 = %v0, %v5 = %a) -> (!stream.resource<transient>, !stream.resource<transient>) {
    %v6 = stream.async.fill %x, %v4[%c0 to %c16 for %c16] : i32 -> %v4 as !stream.resource<transient>{%c16}
    %v7 = stream.async.dispatch @kernels::@k0(%v6[%c0 to %c16 for %c16], %a[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> %v6{%c16}
    scf.yield %v7, %v5 : !stream.resource<transient>, !stream.resource<transient>
  }
  util.return %v2, %v1, %x : !stream.resource<transient>, !stream.resource<transient>, i32
}
