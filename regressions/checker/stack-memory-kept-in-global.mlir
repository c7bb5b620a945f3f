// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER leaves stack memory in a global, which dangles after the return.
util.global private mutable @g : memref<i32>
util.func public @f(%v: i32) {
  %m = memref.alloc() : memref<i32>
  memref.store %v, %m[] : memref<i32>
  util.global.store %m, @g : memref<i32>
  util.return
}
