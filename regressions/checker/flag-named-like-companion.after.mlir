// expect: refuted value
util.global private mutable @cache : !stream.resource<variable>
util.func public @main() -> index {
  %c1 = arith.constant 1 : index
  util.return %c1 : index
}
