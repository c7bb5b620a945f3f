// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops the clone and fills a constant in place.
!c = !stream.resource<constant>
!e = !stream.resource<external>
util.func public @f(%v: i32) -> !e {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 16 : index
  %k = stream.async.constant : !c{%n} = dense<[1,2,3,4]> : tensor<4xi32>
  %x = stream.async.clone %k : !c{%n} -> !e{%n}
  %r = stream.async.fill %v, %x[%c0 to %c4 for %c4] : i32 -> %x as !e{%n}
  util.return %r : !e
}
