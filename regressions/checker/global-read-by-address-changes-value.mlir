// weir-regression: 1
// target: checker
// compiler: weir
// fault: A constant global that is read only through its address changes from 3 to 4.
util.global private @scale = 3 : i32
util.func public @global_read_by_address_changes_value() -> i32 {
  %p = "util.global.address"() <{global = @scale}> : () -> !util.ptr<i32>
  %x = "util.global.load.indirect"(%p) : (!util.ptr<i32>) -> i32
  util.return %x : i32
}
