// weir-regression: 1
// target: checker
// compiler: weir
// fault: A load is folded to the initial value 5, although an initializer stores 7.
util.global private @g = 5 : i32
util.initializer {
  %v = arith.constant 7 : i32
  util.global.store %v, @g : i32
  util.return
}
util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
