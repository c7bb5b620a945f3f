// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @send(%x: !r) -> !t
util.func public @f() -> !t {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %a, %t0 = stream.resource.alloca uninitialized : !r{%n} => !t
  %t1 = stream.cmd.execute await(%t0) => with(%a as %x: !r{%n}) { stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n} } => !t
  %b = stream.timepoint.await sync %t1 => %a : !r{%n}
  %t = util.call @send(%b) : (!r) -> !t
  %u = stream.resource.dealloca await(%now) => %b : !r{%n} => !t
  %j = stream.timepoint.join max(%t, %u) => !t
  util.return %j : !t
}
