// expect: unknown
func.func private @use(i64)
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<1xi32>

  %p = builtin.unrealized_conversion_cast %m : memref<1xi32> to i64
  call @use(%p) : (i64) -> ()
  return
}
