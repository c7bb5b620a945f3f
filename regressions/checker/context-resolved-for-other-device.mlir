// weir-regression: 1
// target: checker
// compiler: weir
// fault: The function returns dev1 where it returned dev0.
util.global private @dev0 : !hal.device
util.global private @dev1 : !hal.device

util.func public @context_resolved_for_other_device() -> !hal.device {
  %d = stream.context.resolve on(#hal.device.affinity<@dev0>) : !hal.device
  util.return %d : !hal.device
}
