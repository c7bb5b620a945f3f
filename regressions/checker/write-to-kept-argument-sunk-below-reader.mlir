// weir-regression: 1
// target: checker
// compiler: weir
// fault: An unknown op keeps the argument, and AFTER writes it only after the op that reads it.
util.func public @f(%a: !stream.resource<staging>) -> i32 {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  "test.keep"(%a) : (!stream.resource<staging>) -> ()
  stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  %v = "test.read_kept"() : () -> i32
  util.return %v : i32
}
