// weir-regression: 1
// target: checker
// compiler: weir
// fault: The returned argument is cut to 128 bytes, a size that it has only when the condition holds.
util.func public @f(%a: !stream.resource<staging>, %c: i1) -> !stream.resource<staging> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  scf.if %c {
    stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  }
  util.return %a : !stream.resource<staging>
}
