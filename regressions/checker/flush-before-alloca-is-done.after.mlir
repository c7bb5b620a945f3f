// expect: unknown
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a, %t = stream.resource.alloca uninitialized : !stream.resource<transient>{%n} => !stream.timepoint
  %u = stream.cmd.execute with(%a as %y: !stream.resource<transient>{%n}) {
    stream.cmd.flush %y[%c0 for %n] : !stream.resource<transient>{%n}
  } => !stream.timepoint
  util.return
}
