// weir-regression: 1
// target: checker
// compiler: weir
// fault: A result is allocated on another device, which goes unseen because the size is padded too.
util.func public @f() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %big = arith.constant 128 : index
  %s = stream.resource.alloc uninitialized on(#hal.device.affinity<@a>) : !stream.resource<external>{%big}
  %t = stream.cmd.execute on(#hal.device.affinity<@a>) with(%s as %y: !stream.resource<external>{%big}) {
    stream.cmd.fill %one, %y[%c0 for %n] : i32 -> !stream.resource<external>{%big}
  } => !stream.timepoint
  %x = stream.timepoint.await %t => %s : !stream.resource<external>{%big}
  %r = stream.resource.subview %x[%c0] : !stream.resource<external>{%big} -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
