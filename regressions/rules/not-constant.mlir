// A write to a copy of a mapped constant goes to the constant itself.
// weir-regression: 1
// target: checker
util.func public @main(%v: i8) -> !stream.resource<constant> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %data = util.buffer.constant : !util.buffer = dense<[1, 2]> : tensor<2xi32>
  %mapped, %k = stream.resource.try_map %data[%c0] : !util.buffer -> i1, !stream.resource<constant>{%c8}
  %r = scf.if %mapped -> !stream.resource<constant> {
    %copy = stream.async.clone %k : !stream.resource<constant>{%c8} -> !stream.resource<constant>{%c8}
    %w = stream.async.fill %v, %copy[%c0 to %c4 for %c4] : i8 -> %copy as !stream.resource<constant>{%c8}
    scf.yield %w : !stream.resource<constant>
  } else {
    %w = stream.async.splat %v : i8 -> !stream.resource<constant>{%c8}
    scf.yield %w : !stream.resource<constant>
  }
  util.return %r : !stream.resource<constant>
}
