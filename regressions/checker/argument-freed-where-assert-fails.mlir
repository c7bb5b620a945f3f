// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, AFTER frees the caller's buffer, which is only borrowed.
!s = !stream.resource<staging>
util.func public @f(%a: !s, %ok: i1) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  stream.resource.store %one, %a[%c0] : i32 -> !s{%c4}
  cf.assert %ok, "bad"
  util.return
}
