// weir-regression: 1
// target: checker
// compiler: weir
// fault: The assert that keeps a slice in range now lets offsets up to 1000 pass.
util.func public @bounds_assert_weakened(%a: !stream.resource<external>, %at: index) -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %ok = arith.cmpi ule, %at, %c64 : index
  cf.assert %ok, "offset out of range"
  %end = arith.addi %at, %c64 : index
  %r = stream.async.slice %a[%at to %end] : !stream.resource<external>{%n} -> !stream.resource<external>{%c64}
  util.return %r : !stream.resource<external>
}
