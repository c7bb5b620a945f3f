// weir-regression: 1
// target: checker
// compiler: weir
// fault: Copy-on-write omits the clone, so each call overwrites an immutable global and the next call gives other numbers.
util.global private @w : !stream.resource<*>
util.func public @f() -> !stream.resource<*> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %w = util.global.load @w : !stream.resource<*>
  %r = stream.async.dispatch @ex::@step(%w[%c0 to %n for %n]) : (!stream.resource<*>{%n}) -> %w{%n}
  util.return %r : !stream.resource<*>
}
