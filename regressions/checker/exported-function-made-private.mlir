// weir-regression: 1
// target: checker
// compiler: weir
// fault: A public function becomes private, so the module no longer exports it.
util.func public @exported_function_made_private(%x: i32) -> i32 {
  util.return %x : i32
}
