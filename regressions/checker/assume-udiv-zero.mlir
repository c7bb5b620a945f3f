// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER assumes udiv = 0, which holds only of zero, for any %n.
util.func public @main(%n: index) -> index {
  
  util.return %n : index
}
