// expect: refuted race
util.func public @f(%a: !stream.resource<external>, %i: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %h = arith.constant 64 : index
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %t = scf.if %c -> !stream.timepoint {
    %p = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
      stream.cmd.fill %one, %x[%i for %h] : i32 -> !stream.resource<external>{%n}
    } => !stream.timepoint
    scf.yield %p : !stream.timepoint
  } else {
    %p = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
      stream.cmd.fill %one, %x[%i for %h] : i32 -> !stream.resource<external>{%n}
    } => !stream.timepoint
    scf.yield %p : !stream.timepoint
  }
  %u = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %two, %x[%c0 for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %v = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %three, %x[%c0 for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %j = stream.timepoint.join max(%t, %u, %v) => !stream.timepoint
  %r = stream.timepoint.await %j => %a : !stream.resource<external>{%n}
  util.return
}
