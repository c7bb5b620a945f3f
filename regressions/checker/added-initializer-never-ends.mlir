// weir-regression: 1
// target: checker
// compiler: weir
// fault: An added initializer, whose global nothing reads, loops for ever, so the module never loads.
util.func public @added_initializer_never_ends(%x: i32) -> i32 {
  util.return %x : i32
}
