// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
util.global private mutable @g : !r
util.func public @f(%s1: !hal.fence, %s2: !hal.fence) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %now = stream.timepoint.immediate => !t
  %a = util.global.load @g : !r
  %b = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  %c, %t1 = stream.timepoint.barrier %b : !r{%n} => !t
  stream.timepoint.chain_external %now => (%s1 : !hal.fence)
  %d = stream.async.dispatch @ex::@k(%c[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  %e, %t2 = stream.timepoint.barrier %d : !r{%n} => !t
  stream.timepoint.chain_external %t2 => (%s2 : !hal.fence)
  util.return %e : !r
}
