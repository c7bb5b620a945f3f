// expect: refuted value
util.func public @f(%a: !stream.resource<external>, %b: !stream.resource<external>, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %l = scf.for %i = %c0 to %k step %c1 iter_args(%u = %b) -> !stream.resource<external> {
    %p:3 = stream.resource.pack slices({[0, 0] = %n, [1, 1] = %n}) : index
    %s = stream.resource.alloc uninitialized : !stream.resource<external>{%p#0}
    %t = stream.cmd.execute with(%s as %y: !stream.resource<external>{%p#0}) {
      stream.cmd.fill %one, %y[%p#1 for %n] : i32 -> !stream.resource<external>{%p#0}
      stream.cmd.fill %two, %y[%p#2 for %n] : i32 -> !stream.resource<external>{%p#0}
    } => !stream.timepoint
    %w = stream.timepoint.await %t => %s : !stream.resource<external>{%p#0}
    %v = stream.resource.subview %w[%p#1] : !stream.resource<external>{%p#0} -> !stream.resource<external>{%n}
    scf.yield %v : !stream.resource<external>
  }
  %e = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}, %l as %y: !stream.resource<external>{%n}) {
    stream.cmd.copy %y[%c0], %x[%c0], %n : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await %e => %a : !stream.resource<external>{%n}
  util.return
}
