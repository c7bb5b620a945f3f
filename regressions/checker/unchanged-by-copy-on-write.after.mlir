// expect: refuted
// before-ties: value
!r = !stream.resource<external>
util.func public @main(%v: i32, %trips: index) -> !r {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %size = arith.constant 16 : index
  %zero = arith.constant 0 : i32
  %start = stream.async.splat %v : i32 -> !r{%size}
  %zeros = stream.async.splat %zero : i32 -> !r{%size}
  %last = scf.for %at = %c0 to %trips step %c4 iter_args(%unused = %start) -> !r {
    %end = arith.addi %at, %c4 : index
    %filled = stream.async.fill %v, %zeros[%at to %end for %c4] : i32 -> %zeros as !r{%size}
    scf.yield %filled : !r
  }
  util.return %last : !r
}
