// expect: refuted bounds
util.func public @f() {
  %a = memref.alloc() : memref<4611686018427387904xi32>
  util.return
}
