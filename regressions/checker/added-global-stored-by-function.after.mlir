// expect: refuted
 util.global private @hoisted : i32
 util.initializer {
  %x = arith.constant 7 : i32
  util.global.store %x, @hoisted : i32
  util.return
 }
util.func private @put() {
  %x = arith.constant 9 : i32
  util.global.store %x, @hoisted : i32
  util.return
}
util.func public @set() {
  util.call @put() : () -> ()
  util.return
}
util.func public @get() -> i32 {
  %x = util.global.load @hoisted : i32
  util.return %x : i32
}
