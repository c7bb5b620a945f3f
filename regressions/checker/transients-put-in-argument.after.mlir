// expect: unknown
!e = !stream.resource<external>
!t = !stream.resource<transient>
util.func public @f(%a: !t) -> !e {
  %n = arith.constant 16 : index
  %s = stream.resource.alloc uninitialized : !t{%n}
  %x = stream.async.clone %a : !t{%n} -> !e{%n}
  %r, %t = stream.resource.transients %x : !e{%n} from %a : !t{%n} => !stream.timepoint
  util.return %r : !e
}
