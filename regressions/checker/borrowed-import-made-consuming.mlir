// weir-regression: 1
// target: checker
// compiler: weir
// fault: An import that borrowed the caller's tensor now consumes it, which lets the function free or overwrite it.
util.func public @borrowed_import_made_consuming(%view: !hal.buffer_view) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a = stream.tensor.import %view : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
