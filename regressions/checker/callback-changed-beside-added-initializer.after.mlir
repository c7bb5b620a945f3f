// expect: refuted value
util.global private @k : i32
util.initializer {
  %k = arith.constant 7 : i32
  util.global.store %k, @k : i32
  util.return
}
util.func private @register()
util.func private @helper() -> i32 {
  %v = arith.constant 2 : i32
  util.return %v : i32
}
util.func private @callback() -> i32 {
  %v = util.call @helper() : () -> i32
  util.return %v : i32
}
util.func public @f() -> i32 {
  util.call @register() {callback = @callback} : () -> ()
  %k = util.global.load @k : i32
  util.return %k : i32
}
