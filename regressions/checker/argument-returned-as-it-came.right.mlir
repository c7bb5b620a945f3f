// expect: proved
util.func public @main(%view: !hal.buffer_view) -> !hal.buffer_view {
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %type = hal.element_type<i32> : i32
  %dense = hal.encoding_type<dense_row_major> : i32
  hal.buffer_view.assert<%view : !hal.buffer_view> message("input") shape([%c4]) type(%type) encoding(%dense)
  %bytes = stream.tensor.import %view : !hal.buffer_view -> tensor<4xi32> in !stream.resource<external>{%c16}
  %again = stream.tensor.export %bytes : tensor<4xi32> in !stream.resource<external>{%c16} -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}
