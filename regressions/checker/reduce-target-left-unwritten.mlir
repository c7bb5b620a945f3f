// weir-regression: 1
// target: checker
// compiler: weir
// fault: A reduce writes its target only on the root rank, so the other ranks return what the target held.
!r = !stream.resource<external>
util.func public @main(%ch: !stream.channel, %a: !r, %v: i32, %root: i32) -> !r {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 16 : index
  %t = stream.async.splat %v : i32 -> !r{%n}
  %0 = stream.async.collective<reduce with sum : f32>[%c4] channel(%ch) target(%root) %a[%c0 to %n for %n], %t[%c0 to %n for %n] : !r{%n} -> %t as !r{%n}
  util.return %0 : !r
}
