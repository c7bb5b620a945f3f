// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds a fill of a tensor whose length is a negated aligned size.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %m: index) -> (!r, !r) {
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %al = util.align %m, %n : index
  %s = stream.async.splat %one : i32 -> !r{%al}
  %k = stream.async.clone %a : !r{%n} -> !r{%n}
  util.return %s, %k : !r, !r
}
