// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER drops the store to a memref whose address a callee then gets through a cast.
func.func private @use(i64)
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<1xi32>
  memref.store %x, %m[%c0] : memref<1xi32>
  %p = builtin.unrealized_conversion_cast %m : memref<1xi32> to i64
  call @use(%p) : (i64) -> ()
  return
}
