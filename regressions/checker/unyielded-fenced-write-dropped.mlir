// weir-regression: 1
// target: checker
// compiler: weir
// fault: A write to the caller's buffer is dropped, although its region's timepoint signals the caller's fence.
util.func public @f(%a: !stream.resource<external>, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %t = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) {
    %y = stream.async.fill %one, %x[%c0 to %n for %n] : i32 -> %x as !stream.resource<external>{%n}
    stream.yield
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
