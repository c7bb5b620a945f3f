// expect: unknown
func.func @f(%v: i32) -> memref<i32> {
  %m = memref.alloca() : memref<i32>
  memref.store %v, %m[] : memref<i32>
  return %m : memref<i32>
}
