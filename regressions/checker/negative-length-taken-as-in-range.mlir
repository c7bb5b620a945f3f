// weir-regression: 1
// target: checker
// compiler: weir
// fault: A fill of m - 128 bytes loses its guard, so for a small m it runs off the end of the buffer.
util.func public @f(%m: index) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %c64 = arith.constant 64 : index
  %s = util.align %m, %c64 : index
  %len = arith.subi %m, %n : index
  %x = stream.resource.alloc uninitialized : !stream.resource<transient>{%s}
  %ok = arith.cmpi uge, %m, %n : index
  scf.if %ok {
  %t = stream.cmd.execute with(%x as %y: !stream.resource<transient>{%s}) {
    stream.cmd.fill %one, %y[%c0 for %len] : i32 -> !stream.resource<transient>{%s}
  } => !stream.timepoint
  }
  util.return
}
