// weir-regression: 1
// target: checker
// compiler: weir
// fault: A global holds a whole buffer in place of a subview, and its offset is stored as the length.
util.global private mutable @window : !stream.resource<variable>
util.initializer {
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %ones = stream.async.splat %one : i32 -> !stream.resource<variable>{%c64}
  %all = stream.async.fill %two, %ones[%c32 to %c64 for %c32] : i32 -> %ones as !stream.resource<variable>{%c64}
  %part = stream.resource.subview %all[%c32] : !stream.resource<variable>{%c64} -> !stream.resource<variable>{%c16}
  util.global.store %part, @window : !stream.resource<variable>
  util.return
}
util.func public @get() -> !stream.resource<external> {
  %c16 = arith.constant 16 : index
  %held = util.global.load @window : !stream.resource<variable>
  %copy = stream.async.clone %held : !stream.resource<variable>{%c16} -> !stream.resource<external>{%c16}
  util.return %copy : !stream.resource<external>
}
