// weir-regression: 1
// target: checker
// compiler: weir
// fault: A callee that takes fences still reads its argument after it returns, and a write moves above the wait for it. Real imports carry no convention attribute.
!r = !stream.resource<external>
util.func private @ext.f(!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
util.func public @main(%device: !hal.device, %v: i32, %w: i32) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %x = stream.async.splat %v : i32 -> !r{%n}
  %view = stream.tensor.export %x : tensor<4xi32> in !r{%n} -> !hal.buffer_view
  %none = util.null : !hal.fence
  %done = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %out = util.call @ext.f(%view, %none, %done) : (!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
  %y = stream.tensor.import %out : !hal.buffer_view -> tensor<4xi32> in !r{%n}
  %t = stream.timepoint.import %done : (!hal.fence) => !stream.timepoint
  %z = stream.timepoint.await sync %t => %y : !r{%n}
  %f = stream.async.fill %w, %x[%c0 to %n for %n] : i32 -> %x as !r{%n}
  util.return %z, %f : !r, !r
}
