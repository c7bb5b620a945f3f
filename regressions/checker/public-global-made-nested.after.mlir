// expect: unknown
 util.global nested mutable @g : i32
util.func public @f(%x: i32) -> i32 {
  util.return %x : i32
}
