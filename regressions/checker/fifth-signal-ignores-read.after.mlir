// expect: unknown
util.func public @f(%a: !stream.resource<staging>, %f1: !hal.fence, %f2: !hal.fence, %f3: !hal.fence, %f4: !hal.fence, %released: !hal.fence) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %u = stream.resource.load %a[%h] : !stream.resource<staging>{%n} -> i32
  hal.fence.signal<%f1 : !hal.fence>
  hal.fence.signal<%f2 : !hal.fence>
  hal.fence.signal<%f3 : !hal.fence>
  hal.fence.signal<%f4 : !hal.fence>
  hal.fence.signal<%released : !hal.fence>
  %v = stream.resource.load %a[%c0] : !stream.resource<staging>{%n} -> i32
  util.return %u, %v : i32, i32
}
