// expect: refuted
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: index, %b: index) -> i1 {
  %yes = arith.constant true
  %big = arith.constant 1099511627776 : index
  %n = stream.tensor.sizeof tensor<?x?x1024xf32>{%a, %b} : index
  %e = stream.tensor.empty : tensor<?x?x1024xf32>{%a, %b} in !r{%n}
  %small = arith.cmpi ult, %b, %big : index
  %zero = arith.constant 0 : index
  %some = arith.cmpi ne, %a, %zero : index
  %either = arith.ori %small, %some : i1
  util.return %yes : i1
}
