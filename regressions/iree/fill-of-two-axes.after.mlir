// expect: refuted value
module {
  util.func public @main(%arg0: i32, %arg1: i32) -> !stream.resource<external> {
    %c48 = arith.constant 48 : index
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %0 = stream.async.splat %arg0 : i32 -> !stream.resource<external>{%c64}
    %1 = stream.async.fill %arg1, %0[%c0 to %c48 for %c48] : i32 -> %0 as !stream.resource<external>{%c64}
    util.return %1 : !stream.resource<external>
  }
}
