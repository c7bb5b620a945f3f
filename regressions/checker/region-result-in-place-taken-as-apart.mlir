// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns false where BEFORE returns %c, which is true when the region yields the storage that its result is tied to.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%c: i1) -> (!r, i1) {
  %no = arith.constant false
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = stream.async.splat %one : i32 -> !r{%n}
  %b = stream.async.splat %two : i32 -> !r{%n}
  %m = arith.select %c, %a, %b : !r
  %r, %t = stream.async.execute with(%a as %x: !r{%n}, %m as %y: !r{%n}) -> %a{%n} {
    stream.yield %y : !r{%n}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %r : !r{%n}
  util.return %w, %c : !r, i1
}
