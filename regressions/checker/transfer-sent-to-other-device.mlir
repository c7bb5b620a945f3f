// weir-regression: 1
// target: checker
// compiler: weir
// fault: A result is transferred to dev2 instead of dev1.
util.global private @dev0 : !hal.device
util.global private @dev1 : !hal.device
util.global private @dev2 : !hal.device

util.func public @transfer_sent_to_other_device(%a: !stream.resource<external>) -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %r = stream.async.transfer %a : !stream.resource<external>{%n} from(#hal.device.affinity<@dev0>) -> to(#hal.device.affinity<@dev1>) !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
