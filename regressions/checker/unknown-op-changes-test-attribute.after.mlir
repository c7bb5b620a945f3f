// expect: refuted effect
util.func public @f() -> i32 {
  %0 = "test.constant"() {test.value = 2 : i32} : () -> i32
  util.return %0 : i32
}
