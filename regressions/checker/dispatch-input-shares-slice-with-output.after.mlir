// expect: refuted race
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %p:3 = stream.resource.pack slices({[0, 0] = %n, [1, 1] = %n}) : index
  %s = stream.resource.alloc uninitialized : !stream.resource<transient>{%p#0}
  %t = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}, %s as %y: !stream.resource<transient>{%p#0}) {
    stream.cmd.copy %x[%c0], %y[%p#1], %n : !stream.resource<external>{%n} -> !stream.resource<transient>{%p#0}
    stream.cmd.dispatch @ex::@k {
      ro %y[%p#1 for %n] : !stream.resource<transient>{%p#0},
      wo %y[%p#2 for %n] : !stream.resource<transient>{%p#0}
    }
    stream.cmd.copy %y[%p#2], %x[%c0], %n : !stream.resource<transient>{%p#0} -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await %t => %a : !stream.resource<external>{%n}
  util.return
}
