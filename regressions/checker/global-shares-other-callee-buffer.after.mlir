// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.global private mutable @g : !r
util.func private @get() -> !hal.buffer_view
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %u = util.call @get() : () -> !hal.buffer_view
  %v = util.call @get() : () -> !hal.buffer_view
  %a = stream.tensor.import %u : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  %b = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  %t = stream.cmd.execute with(%a as %x: !r{%n}, %b as %y: !r{%n}) { stream.cmd.copy %x[%c0], %y[%c0], %n : !r{%n} -> !r{%n} } => !t
  %w = stream.timepoint.await sync %t => %a : !r{%n}
  util.global.store %b, @g : !r
  util.return
}
