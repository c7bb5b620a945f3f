// weir-regression: 1
// target: checker
// compiler: weir
// fault: The write to the argument sinks below the call that is given a join of the caller's fences.
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence, %u: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %j = hal.fence.join at([%s, %u]) flags("None") -> !hal.fence
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.call @notify(%j) : (!hal.fence) -> ()
  util.return
}
