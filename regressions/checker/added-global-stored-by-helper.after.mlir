// expect: refuted
util.global private @new : i32
util.initializer {
  %x = arith.constant 2 : i32
  util.global.store %x, @new : i32
  util.return
}
util.func private @set(%a: i32) {
  util.global.store %a, @new : i32
  util.return
}
util.func public @main(%a: i32) -> i32 {
  %y = util.global.load @new : i32
  util.call @set(%a) : (i32) -> ()
  util.return %y : i32
}
