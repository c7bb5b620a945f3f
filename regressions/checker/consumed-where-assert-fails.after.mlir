// expect: unknown
!r = !stream.resource<external>
util.func public @f(%a: !hal.buffer_view, %ok: i1) {
  %n = arith.constant 128 : index
  %y = stream.tensor.import %a : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  scf.if %ok {} else {
    %x = stream.tensor.import consume %a : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  }
  cf.assert %ok, "bad"
  util.return
}
