// expect: unknown
util.global private mutable @g : !stream.resource<external>
util.func private @add_g(%o: !stream.resource<external>) -> %o
util.func public @f() -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  util.global.store %x, @g : !stream.resource<external>
  %r = util.call @add_g(%x) : (!stream.resource<external>) -> %x
  util.return %r : !stream.resource<external>
}
