// expect: refuted undefined
!s = !stream.resource<staging>
util.func public @f(%v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %x = stream.async.splat %v : i32 -> !s{%n}
  %l = stream.async.load %x[%c0] : !s{%n} -> i32
  %r = util.assume.int %l<umin = 5, umax = 5> : i32
  util.return %r : i32
}
