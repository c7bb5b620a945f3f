// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops the clone and updates the memoized storage in place, so a second call starts from the result of the first.
!e = !stream.resource<external>
util.func public @f(%d: !hal.device, %q: i64) -> !e {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %m = hal.device.memoize<%d : !hal.device> affinity(%q) -> !e {
    %s = stream.async.splat %z : i32 -> !e{%n}
    hal.return %s : !e
  }
  %x = stream.async.clone %m : !e{%n} -> !e{%n}
  %r = stream.async.dispatch @ex::@step(%x[%c0 to %n for %n]) : (!e{%n}) -> %x{%n}
  util.return %r : !e
}
