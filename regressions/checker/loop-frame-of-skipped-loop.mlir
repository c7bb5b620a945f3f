// weir-regression: 1
// target: checker
// compiler: weir
// fault: With %n = 0 and %k = 0, BEFORE returns 1 and AFTER returns 2.
!s = !stream.resource<staging>
util.func public @f(%n: index, %k: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %z = arith.constant 0 : i8
  %v = arith.constant 1 : i8
  %r = stream.async.splat %z : i8 -> !s{%c16}
  stream.resource.store %v, %r[%c0] : i8 -> !s{%c16}
  %len = arith.subi %n, %c1 : index
  scf.for %i = %c0 to %n step %c1 {
    %b = stream.resource.subview %r[%c8] : !s{%c16} -> !s{%len}
    stream.resource.store %z, %b[%c0] : i8 -> !s{%len}
  }
  %none = arith.cmpi eq, %n, %c0 : index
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
