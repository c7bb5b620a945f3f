// expect: refuted
!k = !stream.resource<constant>
util.func public @main() -> index {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %b = util.buffer.constant : !util.buffer = dense<[1, 2]> : tensor<2xi32>
  %ok, %m = stream.resource.try_map %b[%c0] : !util.buffer -> i1, !k{%c8}
  %n = stream.resource.size %m : !k
  util.return %n : index
}
