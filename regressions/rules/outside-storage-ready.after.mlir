// expect: refuted race
!r = !stream.resource<transient>
util.func public @main(%a: !r, %ready: !stream.timepoint) -> (!r, !stream.timepoint) {
  %c8 = arith.constant 8 : index
  %r, %read = stream.async.execute with(%a as %x: !r{%c8}) -> !r{%c8} {
    %y = stream.async.clone %x : !r{%c8} -> !r{%c8}
    stream.yield %y : !r{%c8}
  } => !stream.timepoint
  %done = stream.timepoint.join max(%ready, %read) => !stream.timepoint
  util.return %r, %done : !r, !stream.timepoint
}
