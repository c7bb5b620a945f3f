// A view that nothing reads moves past the end of its resource.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%a: !r) {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %view = stream.resource.subview %a[%c4] : !r{%c8} -> !r{%c4}
  util.return
}
