// weir-regression: 1
// target: checker
// compiler: weir
// fault: An added initializer divides by zero, and only a private function that is excused reads its result.
util.func private @p(%x: i32) -> i32 {
  util.return %x : i32
}
util.func public @f(%x: i32) -> i32 {
  util.return %x : i32
}
