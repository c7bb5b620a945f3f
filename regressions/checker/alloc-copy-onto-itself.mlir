// weir-regression: 1
// target: checker
// compiler: weir
// fault: A slice is written back further along its own buffer, and the two steps become one copy between overlapping ranges.
util.func public @main(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c96 = arith.constant 96 : index
  %c128 = arith.constant 128 : index
  %r, %t = stream.async.execute with(%x as %a: !stream.resource<external>{%c128}) -> %x{%c128} {
    %s = stream.async.slice %a[%c0 to %c96] : !stream.resource<external>{%c128} -> !stream.resource<external>{%c96}
    %u = stream.async.update %s, %a[%c32 to %c128] : !stream.resource<external>{%c96} -> %a as !stream.resource<external>{%c128}
    stream.yield %u : !stream.resource<external>{%c128}
  } => !stream.timepoint
  %done = stream.timepoint.await %t => %r : !stream.resource<external>{%c128}
  util.return %done : !stream.resource<external>
}
