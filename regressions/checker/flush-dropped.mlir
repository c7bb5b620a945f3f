// weir-regression: 1
// target: checker
// compiler: weir
// fault: The flush that makes a write visible to another device is dropped.
util.func public @f(%a: !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute on(#hal.device.affinity<@a>) with(%a as %y: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %y[%c0 for %n] : i32 -> !stream.resource<external>{%n}
    stream.cmd.flush to(#hal.device.affinity<@b>) %y[%c0 for %n] : !stream.resource<external>{%n}
  } => !stream.timepoint
  %x = stream.timepoint.await %t => %a : !stream.resource<external>{%n}
  util.return
}
