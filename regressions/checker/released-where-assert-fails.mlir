// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, AFTER drops a reference to the caller's storage that BEFORE keeps.
!r = !stream.resource<external>
util.func public @f(%a: !r, %ok: i1) {
  %sz = stream.resource.size %a : !r
  cf.assert %ok, "bad"
  util.return
}
