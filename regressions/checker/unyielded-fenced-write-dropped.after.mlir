// expect: unknown
util.func public @f(%a: !stream.resource<external>, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %t = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.yield
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
