// weir-regression: 1
// target: checker
// compiler: weir
// fault: The store to a buffer that a callee lent now comes after the host signal that announces it.
util.func private @buffer() -> !stream.resource<staging>
util.func public @f(%s1: !hal.fence) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %a = util.call @buffer() : () -> !stream.resource<staging>
  stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  hal.fence.signal<%s1 : !hal.fence>
  util.return
}
