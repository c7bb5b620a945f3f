// expect: refuted undefined
util.func public @main(%n: index) -> index {
  %small = util.assume.int %n<umin = 0, umax = 16> : index
  util.return %small : index
}
