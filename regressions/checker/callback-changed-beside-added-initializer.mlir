// weir-regression: 1
// target: checker
// compiler: weir
// fault: A function that unseen code calls back returns another value, and an added initializer excuses it.
util.func private @register()
util.func private @helper() -> i32 {
  %v = arith.constant 1 : i32
  util.return %v : i32
}
util.func private @callback() -> i32 {
  %v = util.call @helper() : () -> i32
  util.return %v : i32
}
util.func public @f() -> i32 {
  util.call @register() {callback = @callback} : () -> ()
  %k = arith.constant 7 : i32
  util.return %k : i32
}
