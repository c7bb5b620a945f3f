// expect: proved
util.func private @copy(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c8 = arith.constant 8 : index
  %c0 = arith.constant 0 : index
  %r = stream.async.slice %x[%c0 to %c8] : !stream.resource<external>{%c8} -> !stream.resource<external>{%c8}
  util.return %r : !stream.resource<external>
}
util.func public @main(%x: !stream.resource<external>, %v: i32) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %y = util.call @copy(%x) : (!stream.resource<external>) -> !stream.resource<external>
  %z = stream.async.fill %v, %y[%c0 to %c4 for %c4] : i32 -> %y as !stream.resource<external>{%c8}
  util.return %z : !stream.resource<external>
}
