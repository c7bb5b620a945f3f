// weir-regression: 1
// target: checker
// compiler: weir
// fault: Copy-on-write adds no clone, so the fill overwrites what @state holds; a call between the store and the fill hides this.
util.global private mutable @state : !stream.resource<external>
util.func private @log()
util.func public @f() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.call @log() : () -> ()
  %w = stream.async.fill %two, %x[%c0 to %n for %n] : i32 -> %x as !stream.resource<external>{%n}
  util.return %w : !stream.resource<external>
}
util.func public @get() -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %g = util.global.load @state : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %c : !stream.resource<external>
}
