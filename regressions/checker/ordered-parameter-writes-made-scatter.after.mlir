// expect: unknown
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %h = arith.constant 64 : index
  %o = arith.constant 0 : i64
  %key = util.buffer.constant : !util.buffer = "w"
  %u = stream.cmd.parameter.scatter {
    %a[%c0 for %h] : !stream.resource<external>{%n} -> %key[%o],
    %a[%h for %h] : !stream.resource<external>{%n} -> %key[%o]
  } => !stream.timepoint
  %r = stream.timepoint.await %u => %a : !stream.resource<external>{%n}
  util.return
}
