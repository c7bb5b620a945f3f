// expect: refuted
util.func public @main(%n: index) -> index {
  %m = util.assume.int %n<udiv = 0> : index
  util.return %m : index
}
