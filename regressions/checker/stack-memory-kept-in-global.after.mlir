// expect: unknown
util.global private mutable @g : memref<i32>
util.func public @f(%v: i32) {
  %m = memref.alloca() : memref<i32>
  memref.store %v, %m[] : memref<i32>
  util.global.store %m, @g : memref<i32>
  util.return
}
