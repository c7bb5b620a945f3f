// weir-regression: 1
// target: checker
// compiler: weir
// fault: A remainder is dropped on the strength of an assumption in a loop that may make no trip.
util.func public @main(%n: index, %x: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %c0) -> index {
    %y = util.assume.int %x<umax = 7> : index
    %low = arith.remui %y, %c8 : index
    %next = arith.addi %acc, %low : index
    scf.yield %next : index
  }
  %r = arith.remui %x, %c8 : index
  util.return %sum, %r : index, index
}
