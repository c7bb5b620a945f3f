// weir-regression: 1
// target: checker
// compiler: weir
// fault: The splat uses the result of a call of its own wave, and nothing orders the two.
!e = !stream.resource<external>
stream.async.func private @count(%a: !e) -> i32
util.func public @f(%a: !e) -> !e {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %r, %t = stream.async.execute with(%a as %b: !e{%n}) -> !e{%n} {
    %v = stream.async.call @count(%b[%c0 to %n for %n]) : (!e{%n}) -> i32
    %y = stream.async.splat %v : i32 -> !e{%n}
    stream.yield %y : !e{%n}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %r : !e{%n}
  util.return %w : !e
}
