// expect: refuted race
util.global private mutable @state : !stream.resource<variable>
util.global private mutable @state__timepoint = #stream.timepoint<immediate> : !stream.timepoint
util.func public @main(%x: !stream.resource<external>, %wait: !hal.fence, %signal: !hal.fence) -> !stream.resource<external> {
  %c64 = arith.constant 64 : index
  %ready = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %result, %computed = stream.async.execute await(%ready) => with(%x as %a: !stream.resource<external>{%c64}) -> !stream.resource<external>{%c64} {
    %copy = stream.async.clone %a : !stream.resource<external>{%c64} -> !stream.resource<external>{%c64}
    stream.yield %copy : !stream.resource<external>{%c64}
  } => !stream.timepoint
  stream.timepoint.chain_external %computed => (%signal : !hal.fence)
  %kept, %stored = stream.async.execute await(%computed) => with(%result as %a: !stream.resource<external>{%c64}) -> !stream.resource<variable>{%c64} {
    %copy = stream.async.clone %a : !stream.resource<external>{%c64} -> !stream.resource<variable>{%c64}
    stream.yield %copy : !stream.resource<variable>{%c64}
  } => !stream.timepoint
  util.global.store %computed, @state__timepoint : !stream.timepoint
  util.global.store %kept, @state : !stream.resource<variable>
  util.return %result : !stream.resource<external>
}
