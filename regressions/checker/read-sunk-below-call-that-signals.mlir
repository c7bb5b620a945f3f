// weir-regression: 1
// target: checker
// compiler: weir
// fault: The argument is now read after the call that may signal the caller's fence, when the caller may overwrite it.
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence) -> i32 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %x = stream.resource.load %a[%c0] : !s{%n} -> i32
  util.call @notify(%s) : (!hal.fence) -> ()
  util.return %x : i32
}
