// expect: proved
util.global private mutable @window : !stream.resource<variable>
util.global private mutable @window__storage_size : index
util.global private mutable @window__offset : index
util.global private mutable @window__length : index
util.initializer {
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %ones = stream.async.splat %one : i32 -> !stream.resource<variable>{%c64}
  %all = stream.async.fill %two, %ones[%c32 to %c64 for %c32] : i32 -> %ones as !stream.resource<variable>{%c64}
  util.global.store %c64, @window__storage_size : index
  util.global.store %c32, @window__offset : index
  util.global.store %c16, @window__length : index
  util.global.store %all, @window : !stream.resource<variable>
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %c16 = arith.constant 16 : index
  %held = util.global.load @window : !stream.resource<variable>
  %storage_size = util.global.load @window__storage_size : index
  %offset = util.global.load @window__offset : index
  %length = util.global.load @window__length : index
  %part = stream.resource.subview %held[%offset] : !stream.resource<variable>{%storage_size} -> !stream.resource<variable>{%length}
  %copy = stream.async.clone %part : !stream.resource<variable>{%c16} -> !stream.resource<external>{%c16}
  util.return %copy : !stream.resource<external>
}
