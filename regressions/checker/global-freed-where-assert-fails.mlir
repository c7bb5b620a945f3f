// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, @g is left holding freed storage, which the next call may use.
!v = !stream.resource<variable>
!t = !stream.timepoint
util.global public mutable @g : !v
util.func public @f(%ok: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %a, %t0 = stream.resource.alloca uninitialized : !v{%n} => !t
  %t = stream.cmd.execute await(%t0) => with(%a as %x: !v{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !v{%n} } => !t
  %b = stream.timepoint.await sync %t => %a : !v{%n}
  util.global.store %b, @g : !v
  cf.assert %ok, "bad"
  util.return
}
