// weir-regression: 1
// target: checker
// compiler: weir
// fault: The first initializer runs @cb, whose callee now loads @hoisted before the added initializer has set it.
util.initializer {
  "foo.run"() {callee = @cb} : () -> ()
  util.return
}
util.func private @cb() -> i32 {
  %x = util.call @g() : () -> i32
  util.return %x : i32
}
util.func private @g() -> i32 {
  %x = arith.constant 7 : i32
  util.return %x : i32
}
