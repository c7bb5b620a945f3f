// expect: refuted bounds
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %m: index) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %al = util.align %m, %n : index
  %s = stream.async.splat %one : i32 -> !r{%al}
  %neg = arith.subi %c0, %al : index
  %f = stream.tensor.fill %one, %a[%c0, %c0 for %neg, %c1] : i32 -> tensor<2x2xi32> in %a as !r{%n}
  %k = stream.async.clone %a : !r{%n} -> !r{%n}
  util.return %s, %k : !r, !r
}
