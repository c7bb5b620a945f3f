// expect: refuted bounds
util.func public @f(%m: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %ok = arith.cmpi uge, %m, %n : index
  %s = arith.subi %m, %n : index
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%s}
  %r = scf.if %ok -> !stream.resource<external> {
    scf.yield %x : !stream.resource<external>
  } else {
    %y = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
    scf.yield %y : !stream.resource<external>
  }
  util.return %r : !stream.resource<external>
}
