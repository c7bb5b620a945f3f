// weir-regression: 1
// target: checker
// compiler: weir
// fault: The argument is due at the call that is given the caller's fence, but AFTER then writes 2 to it, and 1 again.
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.call @notify(%s) : (!hal.fence) -> ()
  util.return
}
