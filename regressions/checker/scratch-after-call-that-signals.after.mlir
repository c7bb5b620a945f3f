// expect: unknown
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.call @notify(%s) : (!hal.fence) -> ()
  stream.resource.store %two, %a[%c0] : i32 -> !s{%n}
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.return
}
