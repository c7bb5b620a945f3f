// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: error: the pass failed: op affinity
module {
  util.global private @device0 : !hal.device
  util.global private @device2 : !hal.device
  util.global private @device4 : !hal.device
  util.global private @device5 : !hal.device
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: index) attributes {stream.partitioning = #stream.partitioning_config<"min-peak-memory">} {
    %0 = stream.async.transfer %arg0 : !stream.resource<transient>{%arg1} from(#hal.device.affinity<@device4>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%arg1}
    %1 = stream.async.transfer on(#hal.device.affinity<@device5>) %0 : !stream.resource<transient>{%arg1} from(#hal.device.affinity<@device2>) -> to(#hal.device.affinity<@device0>) !stream.resource<transient>{%arg1}
    %2 = stream.async.barrier on(#hal.device.affinity<@device0>) %1 : !stream.resource<transient>{%arg1}
    util.return
  }
}
