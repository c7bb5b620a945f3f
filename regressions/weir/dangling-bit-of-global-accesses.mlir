// weir-regression: 1
// target: checker
// compiler: weir
// fault: Grouping this failure read a dead temporary, in std::ranges::is_permutation on a vector of bits. Only the fuzz build shows it.
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.global private @device3 : !hal.device
  util.global private @device4 : !hal.device
  util.global private @device5 : !hal.device
  util.global private mutable @g0 : !stream.resource<transient>
  util.global private mutable @g1 : !stream.resource<transient>
  util.global private mutable @count : i32
  stream.async.func private @derive(%arg0: !stream.resource<transient>, %arg1: i32) -> !stream.resource<transient>
  stream.async.func private @rewrite(%arg0: !stream.resource<transient>, %arg1: i32) -> %arg0
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !stream.channel, %arg7: !util.buffer, %arg8: i64, %arg9: !stream.test.fence, %arg10: !stream.test.fence, %arg11: !stream.resource<transient>, %arg12: !stream.resource<transient>, %arg13: !stream.resource<transient>) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32, !stream.resource<transient>) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c24 = arith.constant 24 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = stream.resource.subview %arg1[%c0] : !stream.resource<transient>{%0} -> !stream.resource<transient>{%c16}
    util.global.store %arg0, @g0 : !stream.resource<transient>
    %2 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k0(%arg1[%c0 to %0 for %0], %1[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
    %3 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k2(%2[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c16}
    %4 = stream.async.update on(#hal.device.affinity<@device1>) %3, %2[%c8 to %c24] : !stream.resource<transient>{%c16} -> %2 as !stream.resource<transient>{%c32}
    %5:2 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k3[%arg2](%4[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%0})
    %6 = stream.async.call on(#hal.device.affinity<@device1>) @rewrite(%3[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c16}, i32) -> %3{%c16}
    %g0 = util.global.load @g0 : !stream.resource<transient>
    %7 = stream.async.transfer on(#hal.device.affinity<@device1>) %arg0 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0, [0]>) -> to(#hal.device.affinity<@device0, [1]>) !stream.resource<transient>{%c32}
    %8 = arith.select %arg5, %arg13, %7 : !stream.resource<transient>
    util.return %6, %8, %arg12, %arg3, %g0 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32, !stream.resource<transient>
  }
}
