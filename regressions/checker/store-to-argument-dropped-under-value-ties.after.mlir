// expect: unknown
// before-ties: value
util.func public @f(%a: !stream.resource<staging>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  util.return
}
