// expect: unknown
util.func public @f(%a: !stream.resource<staging>, %released: !hal.fence) -> i32 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  hal.fence.signal<%released : !hal.fence>
  %v = stream.resource.load %a[%c0] : !stream.resource<staging>{%n} -> i32
  util.return %v : i32
}
