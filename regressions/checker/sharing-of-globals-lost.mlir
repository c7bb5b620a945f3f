// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two globals no longer share storage, so @view does not show what @step writes.
util.global private mutable @state : !stream.resource<external>
util.global private mutable @view : !stream.resource<external>
util.func public @reset() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.global.store %x, @view : !stream.resource<external>
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %g = util.global.load @view : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %c : !stream.resource<external>
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %g = util.global.load @state : !stream.resource<external>
  %w = stream.async.dispatch @ex::@step(%g[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %g{%n}
  util.global.store %w, @state : !stream.resource<external>
  util.return
}
