// expect: unknown
util.func private @run()
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %o = arith.constant 0 : i64
  %key = util.buffer.constant : !util.buffer = "w"
  %t = stream.cmd.parameter.write %a[%c0 for %h] : !stream.resource<external>{%n} -> %key[%o] => !stream.timepoint
  util.call @run() : () -> ()
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  util.return
}
