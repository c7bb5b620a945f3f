// expect: refuted value
util.func public @f() -> i32 {
  %r = "ub.poison"() <{value = #ub.poison}> {weir.filler} : () -> i32
  util.return %r : i32
}
