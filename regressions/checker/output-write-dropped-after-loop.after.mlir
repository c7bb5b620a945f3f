// expect: unknown
// before-ties: value
util.func public @f(%out: !hal.buffer_view, %k: index) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %o = stream.tensor.import consume %out : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %c = stream.async.clone %o : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %u = scf.for %i = %c0 to %k step %c1 iter_args(%x = %c) -> !stream.resource<external> {
    %y = stream.async.dispatch @ex::@step(%x[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%h}
    %p = stream.async.update %y, %x[%c0 to %h] : !stream.resource<external>{%h} -> %x as !stream.resource<external>{%n}
    scf.yield %p : !stream.resource<external>
  }
  %v = stream.tensor.export %u : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %v : !hal.buffer_view
}
