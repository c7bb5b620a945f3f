// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two memoize regions become one, so after f(true), f(false) returns 1 and not 2.
util.func public @f(%d: !hal.device, %q: i64, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %r = scf.if %c -> i32 {
    %a = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
      hal.return %one : i32
    }
    scf.yield %a : i32
  } else {
    %b = hal.device.memoize<%d : !hal.device> affinity(%q) -> i32 {
      hal.return %two : i32
    }
    scf.yield %b : i32
  }
  util.return %r : i32
}
