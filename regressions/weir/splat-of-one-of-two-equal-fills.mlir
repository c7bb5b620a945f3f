// weir-regression: 1
// target: schedule
// compiler: weir
// fault: the simulator took the splat that replaces a fill for a dead one, since an equal fill stays
util.global private @left : !hal.device
util.global private @right : !hal.device
util.func public @main(%in: !stream.resource<transient>, %value: i32) -> (!stream.resource<transient>, !stream.resource<transient>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %dead = stream.async.splat on(#hal.device.affinity<@right>) %value : i32 -> !stream.resource<transient>{%c16}
  %made = stream.async.dispatch on(#hal.device.affinity<@left>) @kernels::@make(%in[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c16}
  %replaced = stream.async.fill on(#hal.device.affinity<@left>) %value, %made[%c0 to %c16 for %c16] : i32 -> %made as !stream.resource<transient>{%c16}
  %kept = stream.async.fill on(#hal.device.affinity<@left>) %value, %in[%c0 to %c16 for %c16] : i32 -> %in as !stream.resource<transient>{%c16}
  util.return %replaced, %kept : !stream.resource<transient>, !stream.resource<transient>
}
