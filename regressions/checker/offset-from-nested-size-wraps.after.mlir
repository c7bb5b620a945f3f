// expect: unknown
!r = !stream.resource<external>
util.func public @f(%n: index) -> !r {
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %M = arith.constant 1048576 : index
  %M16 = arith.constant 1048592 : index
  %M2 = arith.constant 2097152 : index
  %S = arith.constant 4194304 : index
  %big = arith.constant 281474976710640 : index
  %z = arith.constant 0 : i8
  %o = arith.constant 1 : i8
  %is = arith.cmpi eq, %n, %big : index
  %r = scf.if %is -> !r {
    %b = stream.async.splat %z : i8 -> !r{%S}
    %A = util.align %n, %c16 : index
    %A64 = arith.muli %A, %c64 : index
    %B = util.align %A64, %c16 : index
    %B64 = arith.muli %B, %c64 : index
    %C = util.align %B64, %c16 : index
    %t = stream.async.alloca : !r{%C}
    %C16 = arith.muli %C, %c16 : index
    %off = arith.addi %C16, %M16 : index
    %end = arith.addi %off, %M2 : index
    %f = stream.async.fill %o, %b[%off to %end for %M2] : i8 -> %b as !r{%S}
    %s = stream.async.slice %f[%M to %M16] : !r{%S} -> !r{%c16}
    scf.yield %s : !r
  } else {
    %e = stream.async.splat %z : i8 -> !r{%c16}
    scf.yield %e : !r
  }
  util.return %r : !r
}
