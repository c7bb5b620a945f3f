// weir-regression: 1
// target: checker
// compiler: weir
// fault: The call now gets one memref for both of its operands, which it may write.
func.func private @step(memref<4xi32>, memref<4xi32>) -> i32
func.func public @f() -> i32 {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %r = func.call @step(%a, %b) : (memref<4xi32>, memref<4xi32>) -> i32
  return %r : i32
}
