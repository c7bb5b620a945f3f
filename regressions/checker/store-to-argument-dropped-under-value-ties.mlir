// weir-regression: 1
// target: checker
// compiler: weir
// fault: A store into the caller's buffer, which is in place under both meanings, is dropped.
util.func public @f(%a: !stream.resource<staging>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  util.return
}
