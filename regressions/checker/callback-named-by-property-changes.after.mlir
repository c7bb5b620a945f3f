// expect: refuted value
util.global private @k : i32
util.initializer {
  %z = arith.constant 0 : i32
  util.global.store %z, @k : i32
  util.return
}
util.func private @helper(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  util.return %y : i32
}
util.func private @cb(%x: i32) -> i32 {
  %y = util.call @helper(%x) : (i32) -> i32
  util.return %y : i32
}
util.func public @f(%x: i32) -> (i32, i32) {
  %z = util.global.load @k : i32
  %a = util.call @cb(%z) : (i32) -> i32
  %b = "test.apply"(%x) <{callee = @cb}> : (i32) -> i32
  util.return %a, %b : i32, i32
}
