// expect: refuted race
util.func public @main(%a: !stream.resource<transient>, %key: !util.buffer, %at: i64) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %same, %done = stream.async.parameter.write %a[%c0 to %c8 for %c8] -> %key[%at] : !stream.resource<transient>{%c8} => !stream.timepoint
  util.return
}
