// weir-regression: 1
// target: checker
// compiler: weir
// fault: A view is imported with more bytes than its shape has, and then a sum becomes a difference.
util.func public @main(%v: !hal.buffer_view, %x: i32) -> i32 {
  %c4 = arith.constant 4 : index
  %sz = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %et = hal.element_type<i32> : i32
  %en = hal.encoding_type<dense_row_major> : i32
  hal.buffer_view.assert<%v : !hal.buffer_view> message("t") shape([%c4]) type(%et) encoding(%en)
  %i = stream.tensor.import %v : !hal.buffer_view -> tensor<4xi32> in !stream.resource<external>{%sz}
  %y = arith.addi %x, %one : i32
  util.return %y : i32
}
