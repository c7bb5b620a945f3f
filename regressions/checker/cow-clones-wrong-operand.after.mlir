// expect: refuted
// before-ties: value
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: index) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %0 = stream.async.dispatch @ex::@first(%arg0[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
    %1 = stream.async.dispatch @ex::@second(%arg0[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
    %2 = stream.async.clone %1 : !stream.resource<transient>{%c64} -> !stream.resource<transient>{%c64}
    %3 = stream.async.dispatch @ex::@mix[%arg1](%0[%c0 to %c64 for %c64], %2[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}, !stream.resource<transient>{%c64}) -> %0{%c64}
    util.return %0, %1, %3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>
  }
}
