// expect: refuted value
util.global private @a = 1 : i32
util.global private @twice : i32
util.initializer {
  %v = util.global.load @a : i32
  %w = arith.addi %v, %v : i32
  util.global.store %w, @twice : i32
  util.return
}
util.initializer {
  %v = arith.constant 7 : i32
  %p = "util.global.address"() {global = @a} : () -> !util.ptr<i32>
  "util.global.store.indirect"(%v, %p) : (i32, !util.ptr<i32>) -> ()
  util.return
}
util.func public @f() -> i32 {
  %w = util.global.load @twice : i32
  util.return %w : i32
}
