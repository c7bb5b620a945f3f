// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the call is skipped, the returned fence is no longer signalled, so the caller hangs.
util.func private @start(%f: !hal.fence)
util.func public @f(%d: !hal.device, %skip: i1) -> !hal.fence {
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  scf.if %skip {
    hal.fence.signal<%f : !hal.fence>
  } else {
    util.call @start(%f) : (!hal.fence) -> ()
  }
  util.return %f : !hal.fence
}
