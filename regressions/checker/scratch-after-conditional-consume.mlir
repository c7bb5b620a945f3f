// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where %c is false the buffer is only borrowed and BEFORE does not write it, but AFTER uses it as scratch.
!r = !stream.resource<external>
util.func public @f(%v: !hal.buffer_view, %c: i1) {
  %n = arith.constant 128 : index
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  scf.if %c {
    %x = stream.tensor.import consume %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  }
  util.return
}
