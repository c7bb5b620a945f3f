// weir-regression: 1
// target: checker
// compiler: weir
// fault: An affine floordiv becomes an unsigned division, though its operand is negative when %x is below 8.
util.func public @main(%x: index) -> index {
  %y = util.assume.int %x<umax = 15> : index
  %r = affine.apply affine_map<()[s0] -> ((s0 - 8) floordiv 4)>()[%y]
  util.return %r : index
}
