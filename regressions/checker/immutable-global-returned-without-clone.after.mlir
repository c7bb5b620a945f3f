// expect: unknown
util.global private @w : !stream.resource<external>
util.func public @get() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %g = util.global.load @w : !stream.resource<external>
  util.return %g : !stream.resource<external>
}
util.func public @bump(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r = stream.async.fill %one, %a[%c0 to %n for %n] : i32 -> %a as !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
