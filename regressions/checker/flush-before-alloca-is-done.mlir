// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER flushes storage without waiting for its alloca.
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a, %t = stream.resource.alloca uninitialized : !stream.resource<transient>{%n} => !stream.timepoint
  %u = stream.cmd.execute await(%t) => with(%a as %y: !stream.resource<transient>{%n}) {
    stream.cmd.flush %y[%c0 for %n] : !stream.resource<transient>{%n}
  } => !stream.timepoint
  util.return
}
