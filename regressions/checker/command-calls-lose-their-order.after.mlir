// expect: unknown
stream.cmd.func private @log(%a[%o for %l]: !stream.resource<external>)
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %t = stream.cmd.execute with(%a as %y: !stream.resource<external>{%n}) {
    stream.cmd.concurrent {
    stream.cmd.call @log(ro %y[%c0 for %h]) : (!stream.resource<external>{%n}) -> ()
    stream.cmd.call @log(ro %y[%h for %h]) : (!stream.resource<external>{%n}) -> ()
    }
  } => !stream.timepoint
  %x = stream.timepoint.await %t => %a : !stream.resource<external>{%n}
  util.return
}
