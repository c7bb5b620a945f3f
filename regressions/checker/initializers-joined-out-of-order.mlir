// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two initializers are joined with the second first, so it loads a global that is not yet set.
util.global private mutable @base : index
util.global private mutable @limit : index
util.initializer {
  %c8 = arith.constant 8 : index
  util.global.store %c8, @base : index
  util.return
}
util.initializer {
  %base = util.global.load @base : index
  %twice = arith.addi %base, %base : index
  util.global.store %twice, @limit : index
  util.return
}
util.func public @main() -> index {
  %limit = util.global.load @limit : index
  util.return %limit : index
}
