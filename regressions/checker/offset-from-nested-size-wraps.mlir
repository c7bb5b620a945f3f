// weir-regression: 1
// target: checker
// compiler: weir
// fault: For n = 2^48 - 16 the offset of AFTER's new fill wraps to 16, so the result has ones in place of zeros.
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
    %s = stream.async.slice %b[%M to %M16] : !r{%S} -> !r{%c16}
    scf.yield %s : !r
  } else {
    %e = stream.async.splat %z : i8 -> !r{%c16}
    scf.yield %e : !r
  }
  util.return %r : !r
}
