// weir-regression: 1
// target: checker
// compiler: weir
// fault: A new copy of a mutable global is loaded as immutable.
util.global private mutable @a : index
util.func public @main(%v: index) -> index {
  %old = util.global.load @a : index
  util.global.store %v, @a : index
  util.return %old : index
}
