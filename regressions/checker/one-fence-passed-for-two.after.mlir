// expect: unknown
util.func private @start(%all: !hal.fence, %first: !hal.fence, %k: index)
util.func public @f(%d: !hal.device, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  %g = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
  util.call @start(%f, %f, %k) : (!hal.fence, !hal.fence, index) -> ()
  %s = hal.fence.await until([%f]) timeout_millis(%m) flags("None") : i32
  util.return
}
