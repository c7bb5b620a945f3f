// expect: refuted cycle
util.func public @f(%d: !hal.device, %ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  scf.if %ok {
    hal.fence.signal<%f : !hal.fence>
  }
  %s = hal.fence.await until([%f]) timeout_millis(%m) flags("None") : i32
  cf.assert %ok, "bad"
  util.return
}
