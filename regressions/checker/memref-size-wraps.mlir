// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds an allocation of 2^64 bytes, whose size wraps to 0.
util.func public @f() {
  util.return
}
