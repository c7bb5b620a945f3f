// expect: refuted value
!s = !stream.resource<staging>
util.func public @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = util.align %n, %c4 : index
  %o = arith.addi %a, %c4 : index
  %x = stream.resource.alloc uninitialized : !s{%c64}
  stream.resource.store %one, %x[%c0] : i32 -> !s{%c64}
  stream.resource.store %two, %x[%o] : i32 -> !s{%c64}
  %small = arith.cmpi ult, %n, %c64 : index
  scf.if %small {
    %y = stream.resource.alloc uninitialized : !s{%a}
    %u = stream.resource.load %x[%c0] : !s{%c64} -> i32
  }
  %v = stream.resource.load %x[%c0] : !s{%c64} -> i32
  util.return %one : i32
}
