// expect: unknown
// No run shows it, since a run that reaches its limit of steps says nothing.
util.func public @main(%again: i1) {
  scf.while : () -> () {
    scf.condition(%again)
  } do {
    scf.yield
  }
  util.return
}
