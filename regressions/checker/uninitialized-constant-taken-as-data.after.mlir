// expect: refuted
!s = !stream.resource<staging>
util.func public @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = stream.async.constant : !s{%c4} = #util.uninitialized : tensor<1xi32>
  %b = stream.async.constant : !s{%c4} = #util.uninitialized : tensor<1xi32>
  %x = stream.async.load %a[%c0] : !s{%c4} -> i32
  %y = stream.async.load %b[%c0] : !s{%c4} -> i32
  %r = arith.subi %x, %y : i32
  util.return %r : i32
}
