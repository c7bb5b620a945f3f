// weir-regression: 1
// target: checker
// compiler: weir
// fault: The caller gets an immutable global's storage and not a copy, so passing it to @bump changes what @get returns.
util.global private @w : !stream.resource<external>
util.func public @get() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %g = util.global.load @w : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %c : !stream.resource<external>
}
util.func public @bump(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r = stream.async.fill %one, %a[%c0 to %n for %n] : i32 -> %a as !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
