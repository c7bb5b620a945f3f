// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @fill(%x: !r) -> (%x, !t)
util.func public @f() -> (!r, !t) {
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.async.splat %one : i32 -> !r{%n}
  %b, %t = util.call @fill(%a) : (!r) -> (%a, !t)
  %r, %u = stream.async.execute await(%now) => with(%b as %x: !r{%n}) -> !r{%n} {
    %y = stream.async.clone %x : !r{%n} -> !r{%n}
    stream.yield %y : !r{%n}
  } => !t
  %j = stream.timepoint.join max(%t, %u) => !t
  util.return %r, %j : !r, !t
}
