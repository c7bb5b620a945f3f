// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER names the argument %a as the place for temporaries, where BEFORE names scratch memory.
!e = !stream.resource<external>
!t = !stream.resource<transient>
util.func public @f(%a: !t) -> !e {
  %n = arith.constant 16 : index
  %s = stream.resource.alloc uninitialized : !t{%n}
  %x = stream.async.clone %a : !t{%n} -> !e{%n}
  %r, %t = stream.resource.transients %x : !e{%n} from %s : !t{%n} => !stream.timepoint
  util.return %r : !e
}
