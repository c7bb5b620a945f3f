// expect: proved
util.func private @first(%x: !stream.resource<staging>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %v = stream.resource.load %x[%c0] : !stream.resource<staging>{%c4} -> i32
  util.return %v : i32
}
util.func public @main(%x: !stream.resource<staging>, %v: i32) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = util.call @first(%x) : (!stream.resource<staging>) -> i32
  stream.resource.store %v, %x[%c0] : i32 -> !stream.resource<staging>{%c4}
  %b = util.call @first(%x) : (!stream.resource<staging>) -> i32
  util.return %a, %b, %b : i32, i32, i32
}
