// A view that nothing reads moves past the end of its resource.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.func public @main(%a: !r) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %view = stream.resource.subview %a[%c4] : !r{%c8} -> !r{%c4}
  %done = stream.cmd.execute with(%view as %x: !r{%c4}) {
    stream.cmd.flush %x[%c0 for %c4] : !r{%c4}
  } => !stream.timepoint
  util.return
}
