// expect: refuted
!r = !stream.resource<external>
!t = !stream.timepoint
util.func public @f(%s1: !hal.fence, %s2: !hal.fence) -> !r {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %now = stream.timepoint.immediate => !t
  %a = stream.async.alloca : !r{%n}
  %b = stream.async.fill %one, %a[%c0 to %h for %h] : i32 -> %a as !r{%n}
  %c, %t1 = stream.timepoint.barrier %b : !r{%n} => !t
  stream.timepoint.chain_external %now => (%s1 : !hal.fence)
  %d = stream.async.fill %two, %c[%h to %n for %h] : i32 -> %c as !r{%n}
  %e, %t2 = stream.timepoint.barrier %d : !r{%n} => !t
  stream.timepoint.chain_external %t2 => (%s2 : !hal.fence)
  util.return %e : !r
}
