// weir-regression: 1
// target: checker
// compiler: weir
// fault: With no trips BEFORE only reads the argument, which others may be reading, but AFTER uses it as scratch.
!s = !stream.resource<staging>
util.func public @f(%a: !s, %k: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %x = stream.resource.load %a[%c0] : !s{%n} -> i32
  scf.for %i = %c0 to %k step %c1 {
    stream.resource.store %one, %a[%c0] : i32 -> !s{%n}
  }
  util.return %x : i32
}
