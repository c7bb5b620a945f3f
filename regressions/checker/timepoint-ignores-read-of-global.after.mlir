// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.global private mutable @g : !r
util.func public @f() -> (!r, !t, !t) {
  %n = arith.constant 128 : index
  %now = stream.timepoint.immediate => !t
  %a = util.global.load @g : !r
  %r, %read = stream.async.execute with(%a as %x: !r{%n}) -> !r{%n} {
    %y = stream.async.clone %x : !r{%n} -> !r{%n}
    stream.yield %y : !r{%n}
  } => !t
  %r2, %done = stream.async.execute await(%read) => with(%r as %x: !r{%n}) -> !r{%n} {
    %y = stream.async.clone %x : !r{%n} -> !r{%n}
    stream.yield %y : !r{%n}
  } => !t
  util.return %r2, %now, %done : !r, !t, !t
}
