// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops the clone and fills a loaded constant parameter, which may be mapped, in place.
!c = !stream.resource<constant>
!e = !stream.resource<external>
util.func public @f() -> !e {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %o = arith.constant 0 : i64
  %v = arith.constant 7 : i32
  %n = arith.constant 16 : index
  %key = util.buffer.constant : !util.buffer = "w"
  %k, %t = stream.async.parameter.load %key[%o] : !c{%n} => !stream.timepoint
  %w = stream.timepoint.await %t => %k : !c{%n}
  %x = stream.async.clone %w : !c{%n} -> !e{%n}
  %r = stream.async.fill %v, %x[%c0 to %c4 for %c4] : i32 -> %x as !e{%n}
  util.return %r : !e
}
