// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two results of a branch hold one buffer when the inner branch is taken, and each of them is freed.
util.func public @main(%out: !stream.resource<external>, %p: i1, %q: i1) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %c3_i32 = arith.constant 3 : i32
  %c4_i32 = arith.constant 4 : i32
  %r:3 = scf.if %p -> (!stream.resource<transient>, !stream.resource<transient>, !stream.timepoint) {
    %one, %one_t = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
    %one_full = stream.cmd.execute await(%one_t) => with(%one as %a: !stream.resource<transient>{%c64}) {
      stream.cmd.fill %c1_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
    } => !stream.timepoint
    %pick:2 = scf.if %q -> (!stream.resource<transient>, !stream.timepoint) {
      scf.yield %one, %one_full : !stream.resource<transient>, !stream.timepoint
    } else {
      %two, %two_t = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
      %two_full = stream.cmd.execute await(%two_t) => with(%two as %a: !stream.resource<transient>{%c64}) {
        stream.cmd.fill %c2_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
      } => !stream.timepoint
      scf.yield %two, %two_full : !stream.resource<transient>, !stream.timepoint
    }
    %both = stream.timepoint.join max(%one_full, %pick#1) => !stream.timepoint
    scf.yield %one, %pick#0, %both : !stream.resource<transient>, !stream.resource<transient>, !stream.timepoint
  } else {
    %three, %three_t = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
    %three_full = stream.cmd.execute await(%three_t) => with(%three as %a: !stream.resource<transient>{%c64}) {
      stream.cmd.fill %c3_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
    } => !stream.timepoint
    %four, %four_t = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
    %four_full = stream.cmd.execute await(%four_t) => with(%four as %a: !stream.resource<transient>{%c64}) {
      stream.cmd.fill %c4_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
    } => !stream.timepoint
    %both = stream.timepoint.join max(%three_full, %four_full) => !stream.timepoint
    scf.yield %three, %four, %both : !stream.resource<transient>, !stream.resource<transient>, !stream.timepoint
  }
  %t = stream.cmd.execute await(%r#2) => with(%r#0 as %a: !stream.resource<transient>{%c64}, %r#1 as %b: !stream.resource<transient>{%c64}, %out as %o: !stream.resource<external>{%c128}) {
    stream.cmd.copy %a[%c0], %o[%c0], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c128}
    stream.cmd.copy %b[%c0], %o[%c64], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c128}
  } => !stream.timepoint
  %done = stream.timepoint.await %t => %out : !stream.resource<external>{%c128}
  util.return %done : !stream.resource<external>
}
