// weir-regression: 1
// target: checker
// compiler: weir
// fault: Copy-on-write omits the clone, so computing @b overwrites the immutable global @a.
util.global private @a : !stream.resource<constant>
util.global private @b : !stream.resource<constant>
util.initializer {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %a = util.global.load @a : !stream.resource<constant>
  %r = stream.async.dispatch @ex::@step(%a[%c0 to %n for %n]) : (!stream.resource<constant>{%n}) -> %a{%n}
  util.global.store %r, @b : !stream.resource<constant>
  util.return
}
