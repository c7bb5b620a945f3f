// expect: unknown
util.func public @f(%m: memref<4xmemref<4xf32>>, %k: memref<4xf32>) {
%zz = arith.constant 9 : i8
%c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
memref.store %k, %m[%c0] : memref<4xmemref<4xf32>>
util.return
}
