// expect: refuted cycle
util.func public @f(%a: !stream.resource<external>, %k: index, %dev: !hal.device) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %false = arith.constant false
  %true = arith.constant true
  %f = hal.fence.create device(%dev : !hal.device) flags("None") : !hal.fence
  %t0 = stream.timepoint.immediate => !stream.timepoint
  %l:2 = scf.for %i = %c0 to %k step %c1 iter_args(%done = %false, %t = %t0) -> (i1, !stream.timepoint) {
    %now = arith.cmpi eq, %i, %c1 : index
    %not = arith.xori %done, %true : i1
    %go = arith.andi %now, %not : i1
    %d = scf.if %go -> i1 {
      stream.timepoint.chain_external %t => (%f : !hal.fence)
      scf.yield %true : i1
    } else {
      scf.yield %done : i1
    }
    %w = stream.timepoint.import %f : (!hal.fence) => !stream.timepoint
    %j = stream.timepoint.join max(%t, %w) => !stream.timepoint
    %e = stream.cmd.execute await(%j) => with(%a as %x: !stream.resource<external>{%n}) {
      stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
    } => !stream.timepoint
    scf.yield %d, %e : i1, !stream.timepoint
  }
  scf.if %l#0 {
  } else {
    stream.timepoint.chain_external %t0 => (%f : !hal.fence)
  }
  %r = stream.timepoint.await %l#1 => %a : !stream.resource<external>{%n}
  util.return
}
