// weir-regression: 1
// target: checker
// compiler: weir
// fault: If the assert fails, AFTER leaves @g with a slice that another slice may have overwritten.
!s = !stream.resource<staging>
util.global private mutable @g : !s
util.func public @main(%ok: i1, %v: i32, %w: i32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %old = util.global.load @g : !s
  %p:3 = stream.resource.pack slices({ [0, 1] = %c4, [1, 1] = %c4 }) : index
  %a = stream.resource.alloc uninitialized : !s{%p#0}
  %x = stream.resource.subview %a[%p#1] : !s{%p#0} -> !s{%c4}
  %y = stream.resource.subview %a[%p#2] : !s{%p#0} -> !s{%c4}
  stream.resource.store %v, %x[%c0] : i32 -> !s{%c4}
  util.global.store %x, @g : !s
  stream.resource.store %w, %y[%c0] : i32 -> !s{%c4}
  cf.assert %ok, "ok"
  util.global.store %old, @g : !s
  util.return
}
