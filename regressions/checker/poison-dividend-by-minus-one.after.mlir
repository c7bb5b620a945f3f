// expect: unknown
util.func public @f(%a: i32) -> i32 {
  %p = ub.poison : i32
  %m = arith.constant -1 : i32
  %q = arith.divsi %p, %m : i32
  util.return %a : i32
}
