// weir-regression: 1
// target: checker
// compiler: weir
// fault: The initial value of a public global in a nested module changes.
module @outer {
module @inner {
util.global public @version = 1 : i32
util.func public @f() {
  util.return
}
}
util.func public @g() {
  util.return
}
}
