// expect: unknown
!e = !stream.resource<external>
util.func public @f(%d: !hal.device, %q: i64) -> !e {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %m = hal.device.memoize<%d : !hal.device> affinity(%q) -> !e {
    %s = stream.async.splat %z : i32 -> !e{%n}
    hal.return %s : !e
  }
  %r = stream.async.dispatch @ex::@step(%m[%c0 to %n for %n]) : (!e{%n}) -> %m{%n}
  util.return %r : !e
}
