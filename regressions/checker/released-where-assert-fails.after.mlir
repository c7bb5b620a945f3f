// expect: unknown
!r = !stream.resource<external>
util.func public @f(%a: !r, %ok: i1) {
  %sz = stream.resource.size %a : !r
  scf.if %ok {} else {
    %x = stream.resource.release %a : !r{%sz}
  }
  cf.assert %ok, "bad"
  util.return
}
