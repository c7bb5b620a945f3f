// weir-regression: 1
// target: checker
// compiler: weir
// fault: A heap allocation that is returned becomes a stack allocation.
func.func @f(%v: i32) -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  memref.store %v, %m[] : memref<i32>
  return %m : memref<i32>
}
