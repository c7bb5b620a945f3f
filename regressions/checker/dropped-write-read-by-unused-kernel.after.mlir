// expect: unknown
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  %z = stream.async.dispatch @e::@k(%x[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return
}
