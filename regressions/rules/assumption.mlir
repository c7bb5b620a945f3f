// A number is assumed to be smaller than it may be.
// weir-regression: 1
// target: checker
util.func public @main(%n: index) -> index {
  util.return %n : index
}
