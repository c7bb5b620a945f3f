// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns a mapping of storage that is still being written.
!k = !stream.resource<constant>
util.func public @main() -> !k {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %k, %t = stream.resource.constants : !k{%c8} = dense<[1, 2]> : tensor<2xi32> => !stream.timepoint
  %w = stream.timepoint.await sync %t => %k : !k{%c8}
  %b = stream.tensor.export %k : tensor<2xi32> in !k{%c8} -> !util.buffer
  %ok, %m = stream.resource.try_map %b[%c0] : !util.buffer -> i1, !k{%c8}
  cf.assert %ok, "mapped"
  util.return %m : !k
}
