// expect: refuted effect
util.func private @start(%f: !hal.fence)
util.func public @f(%d: !hal.device, %skip: i1) -> !hal.fence {
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  scf.if %skip {
  } else {
    util.call @start(%f) : (!hal.fence) -> ()
  }
  util.return %f : !hal.fence
}
