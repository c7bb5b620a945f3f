// expect: refuted
util.func public @main(%a: !stream.resource<external>, %n: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  cf.br ^head(%c0, %a : index, !stream.resource<external>)
^head(%i: index, %x: !stream.resource<external>):
  %more = arith.cmpi sle, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %next = stream.async.dispatch @k::@step(%x[%c0 to %c16 for %c16]) : (!stream.resource<external>{%c16}) -> !stream.resource<external>{%c16}
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, !stream.resource<external>)
^exit:
  util.return %x : !stream.resource<external>
}
