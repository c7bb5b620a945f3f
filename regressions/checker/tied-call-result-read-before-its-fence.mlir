// weir-regression: 1
// target: checker
// compiler: weir
// fault: The result that a callee writes in place is read without waiting for the fence that the callee is given to signal.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @fill(%x: !r, %f: !hal.fence) -> %x
util.func public @f(%d: !hal.device) -> (!r, !t) {
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.async.splat %one : i32 -> !r{%n}
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  %b = util.call @fill(%a, %f) : (!r, !hal.fence) -> %a
  %t = stream.timepoint.import %f : (!hal.fence) => !t
  %r, %u = stream.async.execute await(%t) => with(%b as %x: !r{%n}) -> !r{%n} {
    %y = stream.async.clone %x : !r{%n} -> !r{%n}
    stream.yield %y : !r{%n}
  } => !t
  %j = stream.timepoint.join max(%t, %u) => !t
  util.return %r, %j : !r, !t
}
