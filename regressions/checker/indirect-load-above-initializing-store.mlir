// weir-regression: 1
// target: checker
// compiler: weir
// fault: In an initializer, the store to an immutable global sinks below an indirect load of it.
util.global private @g : i32
util.global private @h : i32
util.initializer {
  %v = arith.constant 7 : i32
  %p = "util.global.address"() {global = @g} : () -> !util.ptr<i32>
  util.global.store %v, @g : i32
  %x = "util.global.load.indirect"(%p) : (!util.ptr<i32>) -> i32
  util.global.store %x, @h : i32
  util.return
}
