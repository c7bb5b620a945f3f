// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: A write to a parameter is removed, since its result is unused.
util.func public @main(%a: !stream.resource<transient>, %key: !util.buffer, %at: i64) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %raw, %done = stream.async.parameter.write %a[%c0 to %n for %n] -> %key[%at] : !stream.resource<transient>{%n} => !stream.timepoint
  %ready = stream.timepoint.await %done => %raw : !stream.resource<transient>{%n}
  util.return
}
