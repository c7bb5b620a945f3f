// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops a fill that a copy reads, so the argument ends with bytes that BEFORE never gives it.
!r = !stream.resource<external>
util.func public @f(%a: !r) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  %y = stream.async.fill %nine, %x[%c0 to %h for %h] : i32 -> %x as !r{%n}
  %z = stream.async.update %x, %a[%c0 to %n] : !r{%n} -> %a as !r{%n}
  util.return
}
