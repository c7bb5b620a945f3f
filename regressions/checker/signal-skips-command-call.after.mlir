// expect: unknown
stream.cmd.func private @log(%v: i32)
util.func public @f(%s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t = stream.cmd.execute await(%now) => with() {
    stream.cmd.call @log(%one) : (i32) -> ()
  } => !stream.timepoint
  stream.timepoint.chain_external %now => (%s : !hal.fence)
  util.return
}
