// expect: refuted value
util.func private @f(%x: !stream.resource<staging>) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %v = stream.resource.load %x[%c0] : !stream.resource<staging>{%c4} -> i32
  %w = arith.andi %v, %z : i32
  util.return %w : i32
}
util.func public @main() -> i32 {
  %c4 = arith.constant 4 : index
  %x = stream.resource.alloc uninitialized : !stream.resource<staging>{%c4}
  stream.resource.retain %x : !stream.resource<staging>{%c4}
  %r = util.call @f(%x) : (!stream.resource<staging>) -> i32
  util.return %r : i32
}
