// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two ordered writes to the same bytes of a parameter become one scatter, whose transfers have no order.
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %h = arith.constant 64 : index
  %o = arith.constant 0 : i64
  %key = util.buffer.constant : !util.buffer = "w"
  %t = stream.cmd.parameter.write %a[%c0 for %h] : !stream.resource<external>{%n} -> %key[%o] => !stream.timepoint
  %u = stream.cmd.parameter.write await(%t) => %a[%h for %h] : !stream.resource<external>{%n} -> %key[%o] => !stream.timepoint
  %r = stream.timepoint.await %u => %a : !stream.resource<external>{%n}
  util.return
}
