// expect: refuted bounds
!r = !stream.resource<transient>
util.func public @main(%a: !r) {
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %view = stream.resource.subview %a[%c6] : !r{%c8} -> !r{%c4}
  util.return
}
