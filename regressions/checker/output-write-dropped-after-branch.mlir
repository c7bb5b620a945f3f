// weir-regression: 1
// target: checker
// compiler: weir
// fault: The update of an output argument is dropped, unseen because a branch yields it before the export.
util.func public @f(%out: !hal.buffer_view, %c: i1) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  %y = stream.async.splat %two : i32 -> !stream.resource<external>{%n}
  %o = stream.tensor.import consume %out : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %u = scf.if %c -> !stream.resource<external> {
    %p = stream.async.update %x, %o[%c0 to %n] : !stream.resource<external>{%n} -> %o as !stream.resource<external>{%n}
    scf.yield %p : !stream.resource<external>
  } else {
    %p = stream.async.update %y, %o[%c0 to %n] : !stream.resource<external>{%n} -> %o as !stream.resource<external>{%n}
    scf.yield %p : !stream.resource<external>
  }
  %v = stream.tensor.export %u : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %v : !hal.buffer_view
}
