// expect: unknown
util.global private mutable @state : !stream.resource<external>
util.global private mutable @m : !stream.resource<external>
util.initializer {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.global.store %x, @m : !stream.resource<external>
  util.return
}
util.func public @take() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %g = util.global.load @m : !stream.resource<external>
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @m : !stream.resource<external>
  util.return %g : !stream.resource<external>
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %g = util.global.load @state : !stream.resource<external>
  %w = stream.async.fill %two, %g[%c0 to %n for %n] : i32 -> %g as !stream.resource<external>{%n}
  util.global.store %w, @state : !stream.resource<external>
  util.return
}
