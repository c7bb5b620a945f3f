// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns false where BEFORE returns whether the two offsets are equal, as they are when the collective works in place.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %ch: !stream.channel, %i: index, %j: index) -> i1 {
  %no = arith.constant false
  %c4 = arith.constant 4 : index
  %h = arith.constant 16 : index
  %n = arith.constant 128 : index
  %t = stream.cmd.execute with(%a as %x: !r{%n}) {
    stream.cmd.collective<all_reduce with sum : si32>[%c4] channel(%ch) {
      ro %x[%i for %h] : !r{%n},
      wo %x[%j for %h] : !r{%n}
    }
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %a : !r{%n}
  %same = arith.cmpi eq, %i, %j : index
  util.return %same : i1
}
