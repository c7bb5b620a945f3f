// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two private globals that are always assigned the same value become one.
util.global private mutable @a : i32
util.global private mutable @b : i32
util.func public @set(%x: i32) {
  util.global.store %x, @a : i32
  util.global.store %x, @b : i32
  util.return
}
util.func public @get() -> (i32, i32) {
  %a = util.global.load @a : i32
  %b = util.global.load @b : i32
  util.return %a, %b : i32, i32
}
