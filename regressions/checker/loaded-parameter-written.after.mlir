// expect: unknown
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
  %x = stream.async.fill %v, %w[%c0 to %c4 for %c4] : i32 -> %w as !c{%n}
  %r = stream.async.clone %x : !c{%n} -> !e{%n}
  util.return %r : !e
}
