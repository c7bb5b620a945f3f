// expect: refuted race
!r = !stream.resource<transient>
util.func public @main(%a: !r, %v: i8, %fence: !hal.fence) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %done = stream.cmd.execute with(%a as %x: !r{%c8}) {
    stream.cmd.fill %v, %x[%c0 for %c8] : i8 -> !r{%c8}
  } => !stream.timepoint
  %now = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %now => (%fence : !hal.fence)
  %r = stream.timepoint.await sync %done => %a : !r{%c8}
  util.return
}
