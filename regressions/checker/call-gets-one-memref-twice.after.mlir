// expect: unknown
func.func private @step(memref<4xi32>, memref<4xi32>) -> i32
func.func public @f() -> i32 {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %r = func.call @step(%a, %a) : (memref<4xi32>, memref<4xi32>) -> i32
  return %r : i32
}
