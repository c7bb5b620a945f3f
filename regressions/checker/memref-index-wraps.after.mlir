// expect: refuted bounds
func.func @f(%m: memref<4xi32>) -> i32 {
  %i = arith.constant 4611686018427387904 : index
  %v = memref.load %m[%i] : memref<4xi32>
  return %v : i32
}
