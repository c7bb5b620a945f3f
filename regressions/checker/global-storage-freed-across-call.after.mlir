// expect: unknown
util.global private mutable @state : !stream.resource<external>
util.func private @log()
util.func public @reset() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.call @log() : () -> ()
  %t = stream.resource.dealloca %x : !stream.resource<external>{%n} => !stream.timepoint
  "stream.timepoint.await"(%t) <{operandSegmentSizes = array<i32: 0, 0, 1>, sync}> : (!stream.timepoint) -> ()
  util.return
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %g = util.global.load @state : !stream.resource<external>
  %w = stream.async.fill %two, %g[%c0 to %n for %n] : i32 -> %g as !stream.resource<external>{%n}
  util.global.store %w, @state : !stream.resource<external>
  util.return
}
