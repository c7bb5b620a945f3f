// weir-regression: 1
// target: checker
// compiler: weir
// fault: A region fills a subview in place, and the next region reads the result from the start of the whole buffer.
util.func public @main(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c256 = arith.constant 256 : index
  %c7_i32 = arith.constant 7 : i32
  %view = stream.resource.subview %x[%c64] : !stream.resource<external>{%c256} -> !stream.resource<external>{%c64}
  %filled, %t0 = stream.async.execute with(%view as %a: !stream.resource<external>{%c64}) -> %view{%c64} {
    %f = stream.async.fill %c7_i32, %a[%c0 to %c16 for %c16] : i32 -> %a as !stream.resource<external>{%c64}
    stream.yield %f : !stream.resource<external>{%c64}
  } => !stream.timepoint
  %copy, %t1 = stream.async.execute await(%t0) => with(%filled as %a: !stream.resource<external>{%c64}) -> !stream.resource<external>{%c32} {
    %s = stream.async.slice %a[%c0 to %c32] : !stream.resource<external>{%c64} -> !stream.resource<external>{%c32}
    stream.yield %s : !stream.resource<external>{%c32}
  } => !stream.timepoint
  %done = stream.timepoint.await %t1 => %copy : !stream.resource<external>{%c32}
  util.return %done : !stream.resource<external>
}
