// weir-regression: 1
// target: checker
// compiler: weir
// fault: A splat of m - 128 bytes is hoisted above the test that m is at least 128, so a small m asks for nearly 2^64 bytes.
util.func public @f(%m: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %ok = arith.cmpi uge, %m, %n : index
  %s = arith.subi %m, %n : index
  %r = scf.if %ok -> !stream.resource<external> {
    %x = stream.async.splat %one : i32 -> !stream.resource<external>{%s}
    scf.yield %x : !stream.resource<external>
  } else {
    %y = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
    scf.yield %y : !stream.resource<external>
  }
  util.return %r : !stream.resource<external>
}
