// expect: unknown
util.func public @f(%k: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %r = scf.while (%i = %c0) : (index) -> index {
    %go = arith.cmpi slt, %i, %k : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    scf.while : () -> () {
      %again = arith.cmpi slt, %i, %k : index
      scf.condition(%again)
    } do {
      scf.yield
    }
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  util.return %r : index
}
