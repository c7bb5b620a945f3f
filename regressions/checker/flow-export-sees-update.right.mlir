// expect: proved
module {
  util.global private mutable @acc : !stream.resource<variable>
  util.global private mutable @acc__size : index
  util.initializer {
    %cst = stream.tensor.constant : tensor<4xi32> in !stream.resource<variable> = dense<5> : tensor<4xi32>
    %0 = stream.resource.size %cst : !stream.resource<variable>
    util.global.store %cst, @acc : !stream.resource<variable>
    util.global.store %0, @acc__size : index
    util.return
  }
  util.func public @main(%arg0: !hal.buffer_view, %arg1: index) -> !hal.buffer_view {
    %element_type_i32 = hal.element_type<i32> : i32
    %dense_row_major = hal.encoding_type<dense_row_major> : i32
    %c2 = arith.constant 2 : index
    hal.buffer_view.assert<%arg0 : !hal.buffer_view> message("tensor") shape([%c2]) type(%element_type_i32) encoding(%dense_row_major)
    %0 = stream.tensor.sizeof tensor<2xi32> : index
    %1 = stream.tensor.import %arg0 : !hal.buffer_view -> tensor<2xi32> in !stream.resource<external>{%0}
    %2 = stream.async.cast %1 : !stream.resource<external>{%0} -> !stream.resource<*>{%0}
    %acc = util.global.load @acc : !stream.resource<variable>
    %acc__size = util.global.load @acc__size : index
    %3 = stream.async.transfer %acc : !stream.resource<variable>{%acc__size} -> !stream.resource<*>{%acc__size}
    %4 = stream.tensor.update %2, %3[%arg1] : tensor<2xi32> in !stream.resource<*>{%0} -> tensor<4xi32> in %3 as !stream.resource<*>{%acc__size}
    %5 = stream.async.transfer %4 : !stream.resource<*>{%acc__size} -> !stream.resource<variable>{%acc__size}
    util.global.store %5, @acc : !stream.resource<variable>
    util.global.store %acc__size, @acc__size : index
    %6 = stream.async.cast %3 : !stream.resource<*>{%acc__size} -> !stream.resource<external>{%acc__size}
    %7 = stream.tensor.export %6 : tensor<4xi32> in !stream.resource<external>{%acc__size} -> !hal.buffer_view
    util.return %7 : !hal.buffer_view
  }
}
