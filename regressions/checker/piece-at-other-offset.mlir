// weir-regression: 1
// target: checker
// compiler: weir
// fault: At the first timepoint AFTER has filled the second half of the result, and the first half is unwritten.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f() -> (!r, !t, !t) {
  %c0 = arith.constant 0 : index
  %q = arith.constant 32 : index
  %h = arith.constant 64 : index
  %q3 = arith.constant 96 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = stream.resource.alloc uninitialized : !r{%n}
  %t1 = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !r{%n} } => !t
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !r{%n}) {
    stream.cmd.fill %two, %x[%h for %q] : i32 -> !r{%n}
    stream.cmd.fill %two, %x[%q3 for %q] : i32 -> !r{%n}
  } => !t
  util.return %a, %t1, %t2 : !r, !t, !t
}
