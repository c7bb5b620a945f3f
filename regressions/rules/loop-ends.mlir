// A new loop goes on for ever if its condition holds once.
// weir-regression: 1
// target: checker
util.func public @main(%again: i1) {
  util.return
}
