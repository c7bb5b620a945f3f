// weir-regression: 1
// target: checker
// compiler: weir
// fault: An allocation waits for a free and for a write to another buffer, and reusing the freed buffer drops the wait for that write.
util.func public @main(%x: !stream.resource<external>, %y: !stream.resource<external>, %out: !stream.resource<external>) -> (!stream.resource<external>, !stream.resource<external>, !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %old, %t0 = stream.resource.alloca uninitialized : !stream.resource<transient>{%c64} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%old as %a: !stream.resource<transient>{%c64}, %y as %b: !stream.resource<external>{%c64}) {
    stream.cmd.fill %c1_i32, %a[%c0 for %c64] : i32 -> !stream.resource<transient>{%c64}
    stream.cmd.copy %a[%c0], %b[%c0], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c64}
  } => !stream.timepoint
  %freed = stream.resource.dealloca await(%t1) => %old : !stream.resource<transient>{%c64} => !stream.timepoint
  %written = stream.cmd.execute with(%x as %a: !stream.resource<external>{%c64}) {
    stream.cmd.fill %c2_i32, %a[%c0 for %c64] : i32 -> !stream.resource<external>{%c64}
  } => !stream.timepoint
  %both = stream.timepoint.join max(%freed, %written) => !stream.timepoint
  %new, %t2 = stream.resource.alloca uninitialized await(%both) => !stream.resource<transient>{%c64} => !stream.timepoint
  %t3 = stream.cmd.execute await(%t2) => with(%x as %a: !stream.resource<external>{%c64}, %new as %b: !stream.resource<transient>{%c64}, %out as %o: !stream.resource<external>{%c64}) {
    stream.cmd.copy %a[%c0], %b[%c0], %c64 : !stream.resource<external>{%c64} -> !stream.resource<transient>{%c64}
    stream.cmd.copy %b[%c0], %o[%c0], %c64 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c64}
  } => !stream.timepoint
  %t4 = stream.resource.dealloca await(%t3) => %new : !stream.resource<transient>{%c64} => !stream.timepoint
  %all = stream.timepoint.join max(%t4, %written) => !stream.timepoint
  %done:3 = stream.timepoint.await %all => %x, %y, %out : !stream.resource<external>{%c64}, !stream.resource<external>{%c64}, !stream.resource<external>{%c64}
  util.return %done#0, %done#1, %done#2 : !stream.resource<external>, !stream.resource<external>, !stream.resource<external>
}
