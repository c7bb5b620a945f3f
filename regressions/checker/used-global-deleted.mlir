// weir-regression: 1
// target: checker
// compiler: weir
// fault: The declaration of a global is deleted while a load of it stays.
util.global private mutable @g = 5 : i32
util.func public @f() -> i32 {
  %v = util.global.load @g : i32
  util.return %v : i32
}
