// weir-regression: 1
// target: checker
// compiler: weir
// fault: A public function that another one calls becomes private, so callers outside cannot find it.
util.func public @helper(%x: i32) -> i32 {
  util.return %x : i32
}
util.func public @main(%x: i32) -> i32 {
  %r = util.call @helper(%x) : (i32) -> i32
  util.return %r : i32
}
