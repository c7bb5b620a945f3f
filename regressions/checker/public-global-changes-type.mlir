// weir-regression: 1
// target: checker
// compiler: weir
// fault: A public global changes its type.
util.global public mutable @g : i64
util.func public @f() {
  util.return
}
