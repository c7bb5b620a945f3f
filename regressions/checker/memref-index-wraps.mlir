// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER loads element 2^62 of a memref of four elements.
func.func @f(%m: memref<4xi32>) -> i32 {
  %i = arith.constant 0 : index
  %v = memref.load %m[%i] : memref<4xi32>
  return %v : i32
}
