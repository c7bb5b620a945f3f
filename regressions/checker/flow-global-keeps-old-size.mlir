// weir-regression: 1
// target: checker
// compiler: weir
// fault: The conversion from flow stores a tensor of a new size in a global, and leaves the global for its size as it was.
util.global private mutable @count = 1 : index
util.global private mutable @kept : tensor<?xi32>
util.initializer {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %first = "flow.tensor.splat"(%zero, %c1) : (i32, index) -> tensor<?xi32>
  util.global.store %first, @kept : tensor<?xi32>
  util.return
}
util.func public @set(%v: i32, %n: index) {
  %new = "flow.tensor.splat"(%v, %n) : (i32, index) -> tensor<?xi32>
  util.global.store %new, @kept : tensor<?xi32>
  util.global.store %n, @count : index
  util.return
}
util.func public @get() -> !hal.buffer_view {
  %held = util.global.load @kept : tensor<?xi32>
  %n = util.global.load @count : index
  %view = "hal.tensor.export"(%held, %n) <{source_encoding = tensor<?xi32>}> : (tensor<?xi32>, index) -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}
