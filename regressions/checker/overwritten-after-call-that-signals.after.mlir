// expect: unknown
!s = !stream.resource<staging>
util.func private @notify(!hal.fence)
util.func public @f(%a: !s, %s: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  util.call @notify(%s) : (!hal.fence) -> ()
  scf.if %ok {} else {
    stream.resource.store %two, %a[%c0] : i32 -> !s{%n}
  }
  cf.assert %ok, "bad"
  util.return
}
