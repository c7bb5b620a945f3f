// weir-regression: 1
// target: checker
// compiler: weir
// fault: A dispatch writes its result straight into the range that an update copied it to.
util.func public @dispatch_result_emplaced(%a: !stream.resource<external>, %x: i32) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %target = stream.async.splat %x : i32 -> !stream.resource<external>{%c256}
  %d = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  %r = stream.async.update %d, %target[%c0 to %n] : !stream.resource<external>{%n} -> %target as !stream.resource<external>{%c256}
  util.return %r : !stream.resource<external>
}
