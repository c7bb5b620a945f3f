// expect: refuted value
util.global private @g : i32
util.global private @h : i32
util.initializer {
  %v = arith.constant 7 : i32
  %p = "util.global.address"() {global = @g} : () -> !util.ptr<i32>
  %x = "util.global.load.indirect"(%p) : (!util.ptr<i32>) -> i32
  util.global.store %v, @g : i32
  util.global.store %x, @h : i32
  util.return
}
