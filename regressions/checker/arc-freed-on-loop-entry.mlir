// weir-regression: 1
// target: checker
// compiler: weir
// fault: A buffer that a branch passes into a loop is freed before that branch.
util.func public @main(%out: !stream.resource<external>, %n: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c1_i32 = arith.constant 1 : i32
  %buf, %t0 = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%buf as %a: !stream.resource<transient>{%c64}) {
    stream.cmd.fill %c1_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
  } => !stream.timepoint
  cf.br ^head(%c0, %buf, %t1 : index, !stream.resource<transient>, !stream.timepoint)
^head(%i: index, %cur: !stream.resource<transient>, %t: !stream.timepoint):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %t2 = stream.cmd.execute await(%t) => with(%cur as %a: !stream.resource<transient>{%c64}) {
    stream.cmd.dispatch @ex::@step {
      rw %a[%c0 for %c64] : !stream.resource<transient>{%c64}
    }
  } => !stream.timepoint
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %cur, %t2 : index, !stream.resource<transient>, !stream.timepoint)
^exit:
  %tmp, %tmp_t = stream.resource.alloca uninitialized await(%t) => !stream.resource<transient>{%c64} => !stream.timepoint
  %t3 = stream.cmd.execute await(%tmp_t) => with(%cur as %a: !stream.resource<transient>{%c64}, %tmp as %s: !stream.resource<transient>{%c64}, %out as %b: !stream.resource<external>{%c64}) {
    stream.cmd.copy %a[%c0], %s[%c0], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<transient>{%c64}
    stream.cmd.copy %s[%c0], %b[%c0], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c64}
  } => !stream.timepoint
  %done = stream.timepoint.await %t3 => %out : !stream.resource<external>{%c64}
  util.return %done : !stream.resource<external>
}
