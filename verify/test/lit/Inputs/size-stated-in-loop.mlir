util.global private mutable @state : !stream.resource<transient>
util.func public @main(%x: !stream.resource<transient>, %y: !stream.resource<transient>, %trips: index, %z: !stream.resource<transient>, %fence: !hal.fence) -> (!stream.resource<transient>, !stream.resource<transient>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %copy = stream.async.clone %z : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
  %kept = util.optimization_barrier %copy : !stream.resource<transient>
  %ready = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
  %awaited = stream.timepoint.await %ready => %x : !stream.resource<transient>{%c16}
  %state = util.global.load @state : !stream.resource<transient>
  %last = scf.for %trip = %c0 to %trips step %c1 iter_args(%unused = %state) -> (!stream.resource<transient>) {
    %next = stream.async.dispatch @kernels::@step(%state[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
    scf.yield %next : !stream.resource<transient>
  }
  util.return %last, %y : !stream.resource<transient>, !stream.resource<transient>
}
