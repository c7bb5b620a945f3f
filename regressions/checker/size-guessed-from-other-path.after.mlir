// expect: refuted value
util.func public @f(%a: !stream.resource<staging>, %c: i1) -> index {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  scf.if %c {
    stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  }
  %s = stream.resource.size %a : !stream.resource<staging>
  util.return %s : index
}
