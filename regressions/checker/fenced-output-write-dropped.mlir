// weir-regression: 1
// target: checker
// compiler: weir
// fault: The write to the caller's buffer that the caller's fence announces is dropped.
util.func public @f(%a: !stream.resource<external>, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r, %t = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> %a{%n} {
    %y = stream.async.fill %one, %x[%c0 to %n for %n] : i32 -> %x as !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
