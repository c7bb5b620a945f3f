// expect: unknown
util.global private @a : !hal.device
util.global private @b : !hal.device
util.func private @f(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  util.return %r : i32
}
util.func public @main(%x: !stream.resource<external>, %v: i32) -> (!stream.resource<external>, i32) {
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %s = util.call @f(%v) : (i32) -> i32
  %y = stream.async.dispatch on(#hal.device.affinity<@a>) @ex::@k(%x[%c0 to %c4 for %c4]) : (!stream.resource<external>{%c4}) -> !stream.resource<external>{%c4}
  %z = stream.async.clone on(#hal.device.affinity<@b>) %y : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
  util.return %z, %s : !stream.resource<external>, i32
}
