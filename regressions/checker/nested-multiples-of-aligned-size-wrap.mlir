// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER multiplies an aligned size by 64 ten times, so it wraps to 0 when n is 1, and the fill is out of range.
util.func public @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %k = arith.constant 64 : index
  %z = arith.constant 0 : i8
  %s = util.align %n, %c16 : index
  %x = stream.resource.alloc uninitialized : !stream.resource<transient>{%s}
  util.return
}
