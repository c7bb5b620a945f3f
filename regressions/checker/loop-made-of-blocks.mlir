// weir-regression: 1
// target: checker
// compiler: weir
// fault: A loop that is lowered to blocks makes one trip more.
util.func public @main(%a: !stream.resource<external>, %n: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> !stream.resource<external> {
    %next = stream.async.dispatch @k::@step(%x[%c0 to %c16 for %c16]) : (!stream.resource<external>{%c16}) -> !stream.resource<external>{%c16}
    scf.yield %next : !stream.resource<external>
  }
  util.return %last : !stream.resource<external>
}
