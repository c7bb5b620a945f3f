// expect: refuted value
 util.global private @q : i32
 util.initializer {
  %z = arith.constant 0 : i32
  %o = arith.constant 1 : i32
  %r = arith.floordivsi %o, %z : i32
  util.global.store %r, @q : i32
  util.return
 }
util.func private @p(%x: i32) -> i32 {
  %q = util.global.load immutable @q : i32
  util.return %x : i32
}
 util.func private @dead(%x: i32) -> i32 {
  %r = util.call @p(%x) : (i32) -> i32
  util.return %r : i32
 }
util.func public @f(%x: i32) -> i32 {
  util.return %x : i32
}
