// expect: refuted bounds
util.func public @f(%m: index, %k: index, %c: i1) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%m}
  %t = stream.timepoint.immediate => !stream.timepoint
  scf.if %c {
    %y = stream.async.clone %x : !stream.resource<external>{%k} -> !stream.resource<external>{%k}
  }
  %r = stream.timepoint.await %t => %x : !stream.resource<external>{%k}
  util.return %r : !stream.resource<external>
}
