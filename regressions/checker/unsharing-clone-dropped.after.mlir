// expect: unknown
!s = !stream.resource<staging>
util.global private mutable @g : !s
util.global private mutable @k : !s
util.initializer {
  %h = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %z = stream.async.splat %zero : i32 -> !s{%h}
  util.global.store %z, @g : !s
  util.global.store %z, @k : !s
  util.return
}
util.func public @f() {
  util.return
}
util.func public @probe() -> i32 {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %x = util.global.load @g : !s
  %y = util.global.load @k : !s
  stream.resource.store %one, %x[%c0] : i32 -> !s{%h}
  %r = stream.resource.load %y[%c0] : !s{%h} -> i32
  util.return %r : i32
}
