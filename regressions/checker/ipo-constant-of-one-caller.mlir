// weir-regression: 1
// target: checker
// compiler: weir
// fault: One call passes a constant and the other does not, and the constant is put into the callee for both.
util.func private @pad(%v: i32, %size: index) -> !stream.resource<transient> {
  %s = stream.async.splat %v : i32 -> !stream.resource<transient>{%size}
  util.return %s : !stream.resource<transient>
}
util.func public @main(%v: i32) -> (!stream.resource<transient>, !stream.resource<transient>) {
  %c64 = arith.constant 64 : index
  %c3_i32 = arith.constant 3 : i32
  %a = util.call @pad(%v, %c64) : (i32, index) -> !stream.resource<transient>
  %b = util.call @pad(%c3_i32, %c64) : (i32, index) -> !stream.resource<transient>
  util.return %a, %b : !stream.resource<transient>, !stream.resource<transient>
}
