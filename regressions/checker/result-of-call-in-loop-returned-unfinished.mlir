// weir-regression: 1
// target: checker
// compiler: weir
// fault: The wait for the last asynchronous call of a loop is dropped, so the function returns while the callee still runs.
util.func private @work(%w: !hal.fence, %s: !hal.fence)
util.func public @f(%d: !hal.device, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %none = util.null : !hal.fence
  %last = scf.for %i = %c0 to %k step %c1 iter_args(%w = %none) -> !hal.fence {
    %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
    util.call @work(%w, %f) : (!hal.fence, !hal.fence) -> ()
    scf.yield %f : !hal.fence
  }
  %s = hal.fence.await until([%last]) timeout_millis(%m) flags("None") : i32
  util.return
}
