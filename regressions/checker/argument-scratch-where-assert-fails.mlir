// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, an argument that BEFORE only reads is left overwritten.
util.func public @f(%a: !stream.resource<staging>, %ok: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %x = stream.resource.load %a[%c0] : !stream.resource<staging>{%n} -> i32
  cf.assert %ok, "bad"
  util.return %x : i32
}
