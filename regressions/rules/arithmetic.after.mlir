// expect: refuted value
util.func public @main(%a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %safe = arith.cmpi ne, %b, %c0 : index
  %q = arith.divui %a, %b : index
  %r = arith.select %safe, %q, %c0 : index
  util.return %r : index
}
