// weir-regression: 1
// target: checker
// compiler: weir
// fault: The public global becomes nested, so it is no longer visible outside.
 util.global public mutable @g : i32
util.func public @f(%x: i32) -> i32 {
  util.return %x : i32
}
