// weir-regression: 1
// target: checker
// compiler: weir
// fault: @set overwrites the added constant, so @get returns 9 instead of 7 after it.
util.func private @put() {
  util.return
}
util.func public @set() {
  util.call @put() : () -> ()
  util.return
}
util.func public @get() -> i32 {
  %x = arith.constant 7 : i32
  util.return %x : i32
}
