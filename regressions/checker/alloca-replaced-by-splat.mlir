// weir-regression: 1
// target: checker
// compiler: weir
// fault: Storage of undefined contents starts as zeros instead, which is one of the contents that it could have had.
util.func public @alloca_replaced_by_splat(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %n = arith.constant 128 : index
  %b = stream.async.alloca : !stream.resource<external>{%n}
  %r = stream.async.update %a, %b[%c0 to %c64] : !stream.resource<external>{%c64} -> %b as !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
