// expect: unknown
util.global private mutable @state : !stream.resource<external>
util.global private mutable @snapshot : !stream.resource<external>
util.func private @log()
util.func public @reset() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.call @log() : () -> ()
  util.global.store %x, @snapshot : !stream.resource<external>
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %g = util.global.load @snapshot : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %c : !stream.resource<external>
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
