// weir-regression: 1
// target: checker
// compiler: weir
// fault: The result holds other bytes at the first timepoint, while the function waits for the caller to read them.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%w: !t) -> (!r, !t, !t) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = stream.resource.alloc uninitialized : !r{%n}
  %t1 = stream.cmd.execute with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  %j = stream.timepoint.join max(%t1, %w) => !t
  %t2 = stream.cmd.execute await(%j) => with(%a as %x: !r{%n}) { stream.cmd.fill %two, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  util.return %a, %t1, %t2 : !r, !t, !t
}
