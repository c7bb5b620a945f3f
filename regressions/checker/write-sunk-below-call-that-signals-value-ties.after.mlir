// expect: unknown
// before-ties: value
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @notify(!hal.fence)
util.func public @f(%a: !r, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  util.call @notify(%s) : (!hal.fence) -> ()
  %w = stream.timepoint.await sync %t => %a : !r{%n}
  util.return
}
