// expect: refuted bounds
util.func public @f(%m: index) -> i1 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %c64 = arith.constant 64 : index
  %s = util.align %m, %c64 : index
  %x = stream.async.alloca : !stream.resource<transient>{%s}
  %ok = arith.constant true
  util.return %ok : i1
}
