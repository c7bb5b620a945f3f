// weir-regression: 1
// target: checker
// compiler: weir
// fault: Without the clone, a kernel reads through one binding the bytes that it writes through another.
util.func public @kernel_reads_what_it_overwrites(%in: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a = stream.async.dispatch @ex::@make(%in[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  %c = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@add_reversed(%c[%c0 to %n for %n], %a[%c0 to %n for %n]) : (!stream.resource<external>{%n}, !stream.resource<external>{%n}) -> %c{%n}
  util.return %r : !stream.resource<external>
}
