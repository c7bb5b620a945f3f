// expect: refuted
!s = !stream.resource<staging>
!t = !stream.timepoint
util.func public @f(%a: !s, %ok: i1) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  stream.resource.store %one, %a[%c0] : i32 -> !s{%c4}
  scf.if %ok {} else {
    %d = stream.resource.dealloca %a : !s{%c4} => !t
    %w = stream.timepoint.await sync %d => %a : !s{%c4}
  }
  cf.assert %ok, "bad"
  util.return
}
