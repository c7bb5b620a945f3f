// expect: refuted lifetime
!r = !stream.resource<transient>
util.func public @main(%v: i8) -> (!r, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %s, %ready = stream.resource.alloca uninitialized : !r{%c8} => !stream.timepoint
  %done = stream.cmd.execute await(%ready) => with(%s as %x: !r{%c8}) {
    stream.cmd.fill %v, %x[%c0 for %c8] : i8 -> !r{%c8}
  } => !stream.timepoint
  %freed = stream.resource.dealloca await(%done) => %s : !r{%c8} => !stream.timepoint
  util.return %s, %freed : !r, !stream.timepoint
}
