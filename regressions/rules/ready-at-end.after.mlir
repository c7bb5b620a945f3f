// expect: refuted race
!r = !stream.resource<transient>
util.func public @main(%v: i8) -> !r {
  %c8 = arith.constant 8 : index
  %a, %done = stream.async.execute with() -> !r{%c8} {
    %x = stream.async.splat %v : i8 -> !r{%c8}
    stream.yield %x : !r{%c8}
  } => !stream.timepoint
  util.return %a : !r
}
