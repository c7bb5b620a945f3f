// expect: proved
util.global private mutable @base : index
util.global private mutable @limit : index
util.initializer {
  %c8 = arith.constant 8 : index
  util.global.store %c8, @base : index
  %base = util.global.load @base : index
  %twice = arith.addi %base, %base : index
  util.global.store %twice, @limit : index
  util.return
}
util.func public @main() -> index {
  %limit = util.global.load @limit : index
  util.return %limit : index
}
