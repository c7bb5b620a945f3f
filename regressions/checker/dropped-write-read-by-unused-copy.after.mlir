// expect: refuted value
!r = !stream.resource<external>
util.func public @f(%a: !r) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  %p = stream.async.splat %nine : i32 -> !r{%n}
  %q = stream.async.fill %one, %p[%h to %n for %h] : i32 -> %p as !r{%n}
  %e = stream.async.alloca : !r{%n}
  %w = stream.async.update %q, %e[%c0 to %n] : !r{%n} -> %e as !r{%n}
  %z = stream.async.update %x, %a[%c0 to %n] : !r{%n} -> %a as !r{%n}
  util.return
}
