// expect: bounded
util.func public @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %c2 = arith.constant 2 : index
  %q = scf.while (%i = %c0) : (index) -> index {
    %go = arith.cmpi ne, %i, %k : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    %j = arith.addi %i, %c2 : index
    scf.yield %j : index
  }
  %r = scf.while (%i = %c0) : (index) -> index {
    %go = arith.cmpi ne, %i, %k : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    %ok = arith.cmpi slt, %i, %h : index
    cf.assert %ok, "not found"
    %j = arith.addi %i, %c2 : index
    scf.yield %j : index
  }
  util.return
}
