// expect: proved
module {
  util.global private mutable @count = 1 : index
  util.global private mutable @kept : !stream.resource<variable>
  util.global private mutable @kept__size : index
  util.initializer {
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = stream.tensor.sizeof tensor<?xi32>{%c1} : index
    %1 = stream.tensor.splat %c0_i32 : i32 -> tensor<?xi32>{%c1} in !stream.resource<*>{%0}
    %2 = stream.async.transfer %1 : !stream.resource<*>{%0} -> !stream.resource<variable>{%0}
    util.global.store %2, @kept : !stream.resource<variable>
    util.global.store %0, @kept__size : index
    util.return
  }
  util.func public @set(%arg0: i32, %arg1: index) {
    %0 = stream.tensor.sizeof tensor<?xi32>{%arg1} : index
    %1 = stream.tensor.splat %arg0 : i32 -> tensor<?xi32>{%arg1} in !stream.resource<*>{%0}
    %2 = stream.async.transfer %1 : !stream.resource<*>{%0} -> !stream.resource<variable>{%0}
    util.global.store %2, @kept : !stream.resource<variable>
    util.global.store %0, @kept__size : index
    util.global.store %arg1, @count : index
    util.return
  }
  util.func public @get() -> !hal.buffer_view {
    %kept = util.global.load @kept : !stream.resource<variable>
    %kept__size = util.global.load @kept__size : index
    %0 = stream.async.transfer %kept : !stream.resource<variable>{%kept__size} -> !stream.resource<*>{%kept__size}
    %count = util.global.load @count : index
    %1 = stream.async.cast %0 : !stream.resource<*>{%kept__size} -> !stream.resource<external>{%kept__size}
    %2 = stream.tensor.export %1 : tensor<?xi32>{%count} in !stream.resource<external>{%kept__size} -> !hal.buffer_view
    util.return %2 : !hal.buffer_view
  }
}
