// expect: refuted
!s = !stream.resource<staging>
util.func public @f(%n: index, %len: index, %k: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %m1 = arith.constant -1 : index
  %z = arith.constant 0 : i8
  %v = arith.constant 2 : i8
  %r = stream.async.splat %z : i8 -> !s{%c16}
  %none = arith.cmpi eq, %len, %m1 : index
  scf.for %i = %c0 to %n step %c1 {
    %a = stream.resource.subview %r[%c0] : !s{%c16} -> !s{%c4}
    stream.resource.store %v, %a[%c0] : i8 -> !s{%c4}
    scf.if %none {
    } else {
      %b = stream.resource.subview %r[%c8] : !s{%c16} -> !s{%len}
      stream.resource.store %z, %b[%c0] : i8 -> !s{%len}
    }
  }
  %low = arith.cmpi ult, %k, %c4 : index
  %go = arith.andi %none, %low : i1
  %x = scf.if %go -> i8 {
    %y = stream.resource.load %r[%k] : !s{%c16} -> i8
    scf.yield %y : i8
  } else {
    scf.yield %z : i8
  }
  util.return %x : i8
}
