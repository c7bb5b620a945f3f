// expect: unknown
util.func public @f(%a: !stream.resource<external>, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
