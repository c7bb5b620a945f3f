// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: what leaves the function is not ready
!r = !stream.resource<transient>
util.func public @main(%start: !r, %trips: index, %which: i1, %lent: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c7_i32 = arith.constant 7 : i32
  %filled = stream.async.fill %c7_i32, %lent[%c8 to %c16 for %c8] : i32 -> %lent as !r{%c16}
  %chosen = arith.select %which, %filled, %filled : !r
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%previous = %start) -> !r {
    %next = stream.async.dispatch @kernels::@k0(%chosen[%c0 to %c16 for %c16]) : (!r{%c16}) -> !r{%c16}
    scf.yield %next : !r
  }
  util.return %last : !r
}
