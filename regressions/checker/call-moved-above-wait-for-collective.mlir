// weir-regression: 1
// target: checker
// compiler: weir
// fault: A host call moves above the wait for a collective, so the two may change order.
util.func private @run()
util.func public @f(%a: !stream.resource<external>, %ch: !stream.channel) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %k = arith.constant 32 : index
  %t = stream.cmd.execute await(%now) => with(%a as %y: !stream.resource<external>{%n}) {
    stream.cmd.collective<send : si32>[%k] channel(%ch) param(%one : i32) {
      ro %y[%c0 for %n] : !stream.resource<external>{%n}
    }
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t => %a : !stream.resource<external>{%n}
  util.call @run() : () -> ()
  util.return
}
