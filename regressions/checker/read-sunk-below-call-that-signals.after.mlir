// expect: unknown
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence) -> i32 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  util.call @notify(%s) : (!hal.fence) -> ()
  %x = stream.resource.load %a[%c0] : !s{%n} -> i32
  util.return %x : i32
}
