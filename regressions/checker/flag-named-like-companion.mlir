// weir-regression: 1
// target: checker
// compiler: weir
// fault: A flag that is named after another global is folded to the value that it only gets later.
util.global private mutable @cache : !stream.resource<variable>
util.global private mutable @cache__filled : index
util.func public @main() -> index {
  %c1 = arith.constant 1 : index
  %was = util.global.load @cache__filled : index
  util.global.store %c1, @cache__filled : index
  util.return %was : index
}
