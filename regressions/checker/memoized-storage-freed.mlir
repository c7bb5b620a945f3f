// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER frees the memoized storage, which the next call reads.
!e = !stream.resource<external>
util.func public @f(%d: !hal.device, %q: i64) -> !e {
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %m = hal.device.memoize<%d : !hal.device> affinity(%q) -> !e {
    %s = stream.async.splat %z : i32 -> !e{%n}
    hal.return %s : !e
  }
  %x = stream.async.clone %m : !e{%n} -> !e{%n}
  util.return %x : !e
}
