// expect: unknown
util.initializer {
  "foo.run"() {callee = @cb} : () -> ()
  util.return
}
 util.global private @hoisted : i32
 util.initializer {
  %x = arith.constant 7 : i32
  util.global.store %x, @hoisted : i32
  util.return
 }
util.func private @cb() -> i32 {
  %x = util.call @g() : () -> i32
  util.return %x : i32
}
util.func private @g() -> i32 {
  %x = util.global.load @hoisted : i32
  util.return %x : i32
}
