// expect: unknown
stream.cmd.func private @log(%a[%o for %l]: !stream.resource<external>)
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute with(%a as %y: !stream.resource<external>{%n}) {
  } => !stream.timepoint
  %x = stream.timepoint.await %t => %a : !stream.resource<external>{%n}
  util.return
}
