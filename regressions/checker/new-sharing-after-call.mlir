// weir-regression: 1
// target: checker
// compiler: weir
// fault: @p gets the storage of @m without a clone, and @state may hold that too.
util.global private mutable @state : !stream.resource<external>
util.global private mutable @m : !stream.resource<external>
util.global private mutable @p : !stream.resource<external>
util.func private @log()
util.func public @take() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  util.call @log() : () -> ()
  %g = util.global.load @m : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @m : !stream.resource<external>
  util.global.store %c, @p : !stream.resource<external>
  util.return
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
