// expect: unknown
util.func public @f(%w: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  scf.if %ok {
  } else {
    %s = hal.fence.await until([%w]) timeout_millis(%m) flags("None") : i32
  }
  cf.assert %ok, "bad"
  util.return
}
