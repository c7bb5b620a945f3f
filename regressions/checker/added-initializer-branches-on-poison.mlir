// weir-regression: 1
// target: checker
// compiler: weir
// fault: An added initializer branches on poison.
util.func public @f() {
  util.return
}
