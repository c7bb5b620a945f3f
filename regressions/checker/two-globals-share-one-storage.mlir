// weir-regression: 1
// target: checker
// compiler: weir
// fault: Without the clone both globals hold one storage, so the in-place write of @step also changes @saved.
util.global private mutable @state : !stream.resource<variable>
util.global private mutable @saved : !stream.resource<variable>
util.func public @reset(%x: i32) {
  %n = arith.constant 128 : index
  %a = stream.async.splat %x : i32 -> !stream.resource<variable>{%n}
  util.global.store %a, @state : !stream.resource<variable>
  %b = stream.async.clone %a : !stream.resource<variable>{%n} -> !stream.resource<variable>{%n}
  util.global.store %b, @saved : !stream.resource<variable>
  util.return
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %g = util.global.load @state : !stream.resource<variable>
  %w = stream.async.dispatch @ex::@step(%g[%c0 to %n for %n]) : (!stream.resource<variable>{%n}) -> %g{%n}
  util.global.store %w, @state : !stream.resource<variable>
  util.return
}
util.func public @read_saved() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %g = util.global.load @saved : !stream.resource<variable>
  %r = stream.async.dispatch @ex::@read(%g[%c0 to %n for %n]) : (!stream.resource<variable>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
