// weir-regression: 1
// target: fold
// compiler: weir
// fault: placement: folds: work runs on another device
module {
  util.global private @device1 : !hal.device
  util.global private @device4 : !hal.device
  util.global private @device6 : !hal.device
  util.func public @main(%arg0: i32, %arg1: !stream.resource<transient>, %arg2: index, %arg3: !stream.resource<transient>) attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.async.fill on(#hal.device.affinity<@device6>) %arg0, %arg3[%c0 to %c8 for %c8] : i32 -> %arg3 as !stream.resource<transient>{%c32}
    %1 = stream.async.fill on(#hal.device.affinity<@device6>) %arg0, %0[%c8 to %c16 for %c8] : i32 -> %0 as !stream.resource<transient>{%c32}
    %2 = stream.async.transfer %arg1 : !stream.resource<transient>{%arg2} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device4>) !stream.resource<transient>{%arg2}
    %3 = stream.async.fill on(#hal.device.affinity<@device4>) %arg0, %2[%c0 to %arg2 for %arg2] : i32 -> %2 as !stream.resource<transient>{%arg2}
    util.return
  }
}
