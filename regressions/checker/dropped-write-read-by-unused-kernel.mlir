// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops a fill that a dispatch reads, so the kernel runs on bytes that BEFORE never gives it.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f() {
  %c0 = arith.constant 0 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  %y = stream.async.fill %nine, %x[%c0 to %h for %h] : i32 -> %x as !r{%n}
  %z = stream.async.dispatch @e::@k(%x[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return
}
