// weir-regression: 1
// target: checker
// compiler: weir
// fault: The public function becomes nested, so it is no longer exported.
 util.func public @f(%x: i32) -> i32 {
  util.return %x : i32
}
