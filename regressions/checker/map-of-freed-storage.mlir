// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER frees the storage that it then maps and reads.
!s = !stream.resource<staging>
!k = !stream.resource<constant>
util.func public @main() -> (i1, i32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %k = stream.async.constant : !k{%c8} = dense<[1, 2]> : tensor<2xi32>
  %b = stream.tensor.export %k : tensor<2xi32> in !k{%c8} -> !util.buffer
  
  %ok, %m = stream.resource.try_map %b[%c0] : !util.buffer -> i1, !k{%c8}
  %r = scf.if %ok -> i32 {
    %s = stream.async.transfer %m : !k{%c8} -> !s{%c8}
    %x = stream.async.load %s[%c0] : !s{%c8} -> i32
    scf.yield %x : i32
  } else {
    %x = arith.constant 0 : i32
    scf.yield %x : i32
  }
  util.return %ok, %r : i1, i32
}
