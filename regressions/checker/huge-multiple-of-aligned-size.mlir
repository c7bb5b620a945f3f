// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER allocates 2^51 bytes when n is 1.
util.func public @f(%n: index) {
  %c16 = arith.constant 16 : index
  %k = arith.constant 140737488355328 : index
  %s = util.align %n, %c16 : index
  %x = stream.resource.alloc uninitialized : !stream.resource<transient>{%s}
  util.return
}
