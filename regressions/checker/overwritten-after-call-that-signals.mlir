// weir-regression: 1
// target: checker
// compiler: weir
// fault: The argument is due at the call that is given the caller's fence, but where the assert fails AFTER leaves 2 in it.
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.call @notify(%s) : (!hal.fence) -> ()
  cf.assert %ok, "bad"
  util.return
}
