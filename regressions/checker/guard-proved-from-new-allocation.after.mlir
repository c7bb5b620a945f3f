// expect: refuted bounds
util.func public @f(%m: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %c64 = arith.constant 64 : index
  %ok = arith.cmpi sge, %m, %c0 : index
  %s = util.align %m, %c64 : index
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%s}
  util.return %x : !stream.resource<external>
}
