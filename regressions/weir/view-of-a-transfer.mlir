// weir-regression: 1
// target: prove
// compiler: weir
// fault: Placing a transfer asked a subview for its device, and crashed.
util.global private @device0 : !hal.device
util.global private @device1 : !hal.device
util.global private @device2 : !hal.device
util.global private @device3 : !hal.device
util.global private @device4 : !hal.device
util.global private @device5 : !hal.device
util.global private @device6 : !hal.device
util.global private @device7 : !hal.device
stream.async.func private @derive(%input: !stream.resource<transient>, %value: i32) -> !stream.resource<transient>
stream.async.func private @rewrite(%target: !stream.resource<transient>, %value: i32) -> %target
util.func public @main(%a: !stream.resource<transient>, %b: !stream.resource<transient>, %n: index, %x: i32, %p: i1, %q: i1, %key: !util.buffer, %at: i64, %before: !stream.test.fence, %after: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  cf.cond_br %p, ^then0, ^else0
  ^then0:
    %v1 = stream.async.transfer %a : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%c32}
    %v2 = stream.resource.subview %v1[%c8] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %v3 = stream.async.clone on(#hal.device.affinity<@device2>) %v2 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %v4 = stream.async.dispatch on(#hal.device.affinity<@device2>) @kernels::@k0(%v2[%c0 to %c16 for %c16], %a[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> %v2{%c16}
    cf.br ^join0(%v4, %a : !stream.resource<transient>, !stream.resource<transient>)
  ^else0:
    cf.br ^join0(%b, %a : !stream.resource<transient>, !stream.resource<transient>)
  ^join0(%v5: !stream.resource<transient>, %v6: !stream.resource<transient>):
  util.return %v6, %v5, %b, %x : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
}
