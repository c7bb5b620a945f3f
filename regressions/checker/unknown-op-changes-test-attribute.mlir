// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER gives an unknown op another value of its attribute test.value.
util.func public @f() -> i32 {
  %0 = "test.constant"() {test.value = 1 : i32} : () -> i32
  util.return %0 : i32
}
