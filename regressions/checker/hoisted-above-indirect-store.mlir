// weir-regression: 1
// target: checker
// compiler: weir
// fault: An added initializer reads a global before a later initializer assigns it through its address.
util.global private @a = 1 : i32
util.initializer {
  %v = arith.constant 7 : i32
  %p = "util.global.address"() {global = @a} : () -> !util.ptr<i32>
  "util.global.store.indirect"(%v, %p) : (i32, !util.ptr<i32>) -> ()
  util.return
}
util.func public @f() -> i32 {
  %v = util.global.load @a : i32
  %w = arith.addi %v, %v : i32
  util.return %w : i32
}
