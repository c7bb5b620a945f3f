// weir-regression: 1
// target: checker
// compiler: weir
// fault: A slice is moved above the assert that keeps it in range.
util.func public @slice_moved_above_its_assert(%a: !stream.resource<external>, %at: index) -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %end = arith.addi %at, %c64 : index
  %ok = arith.cmpi ule, %at, %c64 : index
  cf.assert %ok, "offset out of range"
  %r = stream.async.slice %a[%at to %end] : !stream.resource<external>{%n} -> !stream.resource<external>{%c64}
  util.return %r : !stream.resource<external>
}
