// expect: unknown
!e = !stream.resource<external>
util.func public @f(%d: !hal.device, %q: i64) -> !e {
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %m = hal.device.memoize<%d : !hal.device> affinity(%q) -> !e {
    %s = stream.async.splat %z : i32 -> !e{%n}
    hal.return %s : !e
  }
  %x = stream.async.clone %m : !e{%n} -> !e{%n}
  %t = stream.resource.dealloca %m : !e{%n} => !stream.timepoint
  util.return %x : !e
}
