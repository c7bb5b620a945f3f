// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where %c is false BEFORE leaves the argument alone; AFTER overwrites and restores it.
!r = !stream.resource<external>
!t = !stream.timepoint
!s = !stream.resource<staging>
util.func public @f(%a: !s, %c: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %v = stream.resource.load %a[%c0] : !s{%c4} -> i32
  scf.if %c {
    stream.resource.store %one, %a[%c0] : i32 -> !s{%c4}
  }
  util.return
}
