// weir-regression: 1
// target: checker
// compiler: weir
// fault: An initializer that is marked private is dropped, so the global stays 0.
util.global private mutable @g = 0 : i32
"util.initializer"() <{function_type = () -> ()}> ({
  %v = arith.constant 1 : i32
  util.global.store %v, @g : i32
  util.return
}) {sym_visibility = "private"} : () -> ()
util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
