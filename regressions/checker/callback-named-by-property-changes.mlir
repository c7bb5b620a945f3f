// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER changes what the callback @cb returns for all arguments but 0, and an unknown op names @cb in its properties.
util.func private @helper(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  util.return %y : i32
}
util.func private @cb(%x: i32) -> i32 {
  %y = util.call @helper(%x) : (i32) -> i32
  util.return %y : i32
}
util.func public @f(%x: i32) -> (i32, i32) {
  %z = arith.constant 0 : i32
  %a = util.call @cb(%z) : (i32) -> i32
  %b = "test.apply"(%x) <{callee = @cb}> : (i32) -> i32
  util.return %a, %b : i32, i32
}
