// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER asks for the size of a mapping that may have failed.
!k = !stream.resource<constant>
util.func public @main() -> index {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %b = util.buffer.constant : !util.buffer = dense<[1, 2]> : tensor<2xi32>
  %ok, %m = stream.resource.try_map %b[%c0] : !util.buffer -> i1, !k{%c8}
  %n = scf.if %ok -> index {
    %s = stream.resource.size %m : !k
    scf.yield %s : index
  } else {
    scf.yield %c8 : index
  }
  util.return %n : index
}
