// expect: unknown
!r = !stream.resource<external>
!t = !stream.timepoint
!s = !stream.resource<staging>
util.func public @f(%a: !s, %c: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %v = stream.resource.load %a[%c0] : !s{%c4} -> i32
  stream.resource.store %two, %a[%c0] : i32 -> !s{%c4}
  stream.resource.store %v, %a[%c0] : i32 -> !s{%c4}
  scf.if %c {
    stream.resource.store %one, %a[%c0] : i32 -> !s{%c4}
  }
  util.return
}
