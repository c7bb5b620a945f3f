// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two named initializers change places, so the global ends as 1 and not 2.
util.global private mutable @g : i32
"util.initializer"() <{sym_name = "a", function_type = () -> ()}> ({
  %v = arith.constant 1 : i32
  util.global.store %v, @g : i32
  util.return
}) : () -> ()
"util.initializer"() <{sym_name = "b", function_type = () -> ()}> ({
  %v = arith.constant 2 : i32
  util.global.store %v, @g : i32
  util.return
}) : () -> ()
util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
