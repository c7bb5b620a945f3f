// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two globals that one function sets alike are fused, though another function sets only one of them.
util.global private mutable @low : index
util.global private mutable @high : index
util.global private mutable @mark : index
util.global private mutable @twin : index
util.func public @set(%v: index) {
  util.global.store %v, @mark : index
  util.global.store %v, @twin : index
  util.return
}
util.func public @get() -> index {
  %twin = util.global.load @twin : index
  util.return %twin : index
}
util.func public @reset(%v: index) {
  util.global.store %v, @low : index
  util.global.store %v, @high : index
  util.return
}
util.func public @main(%v: index) -> index {
  util.global.store %v, @high : index
  %low = util.global.load @low : index
  %high = util.global.load @high : index
  %span = arith.subi %high, %low : index
  util.return %span : index
}
