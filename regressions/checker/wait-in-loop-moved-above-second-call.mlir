// weir-regression: 1
// target: checker
// compiler: weir
// fault: In a loop, the wait for a callee's fence moves above the call that lets the callee signal it, so the function hangs.
util.func private @enqueue(%f: !hal.fence)
util.func private @flush()
util.func public @f(%d: !hal.device, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  scf.for %i = %c0 to %k step %c1 {
    %f = hal.fence.create device(%d : !hal.device) flags("None") : !hal.fence
    util.call @enqueue(%f) : (!hal.fence) -> ()
    util.call @flush() : () -> ()
    %s = hal.fence.await until([%f]) timeout_millis(%m) flags("None") : i32
  }
  util.return
}
