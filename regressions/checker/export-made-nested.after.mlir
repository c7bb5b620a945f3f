// expect: refuted effect
 util.func nested @f(%x: i32) -> i32 {
  util.return %x : i32
}
