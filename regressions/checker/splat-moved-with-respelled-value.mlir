// weir-regression: 1
// target: checker
// compiler: weir
// fault: A splat moves from dev0 to dev1 while its value is respelled from x + x to x << 1.
util.global private @dev0 : !hal.device
util.global private @dev1 : !hal.device

util.func public @splat_moved_with_respelled_value(%x: i32) -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %v = arith.addi %x, %x : i32
  %r = stream.async.splat on(#hal.device.affinity<@dev0>) %v : i32 -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
