// weir-regression: 1
// target: fold
// compiler: weir
// fault: An await whose users are all in a later block stood for the wait at return, until a fold sank it.
!r = !stream.resource<transient>
util.func public @main(%a: !r, %n: index, %v: i32, %p: i1) {
  %z = arith.constant 0 : index
  %filled = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
  cf.cond_br %p, ^use, ^end
^use:
  util.call @observe(%filled) : (!r) -> ()
  cf.br ^end
^end:
  util.return
}
util.func private @observe(!r)
