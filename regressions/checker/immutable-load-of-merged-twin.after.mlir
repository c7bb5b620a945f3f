// expect: unknown
util.global private mutable @a : index
util.global private mutable @b : index
util.func public @main(%v: index) -> index {
  %old = util.global.load immutable @b : index
  util.global.store %v, @a : index
  util.global.store %v, @b : index
  util.return %old : index
}
