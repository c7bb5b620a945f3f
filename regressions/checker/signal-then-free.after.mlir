// expect: refuted
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%v: !hal.buffer_view, %s: !hal.fence, %w: !hal.fence) -> !t {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.tensor.import consume %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  %t1 = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  stream.timepoint.chain_external %now => (%s : !hal.fence)
  %read = stream.timepoint.import %w : (!hal.fence) => !t
  %j = stream.timepoint.join max(%t1, %read) => !t
  %d = stream.resource.dealloca await(%j) => %a : !r{%n} => !t
  util.return %d : !t
}
