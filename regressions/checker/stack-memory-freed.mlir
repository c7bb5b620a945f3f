// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER frees memory that is on the stack.
func.func @f(%v: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.store %v, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return %r : i32
}
