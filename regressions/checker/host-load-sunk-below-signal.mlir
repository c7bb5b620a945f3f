// weir-regression: 1
// target: checker
// compiler: weir
// fault: A load from the caller's buffer sinks below the signal that lets the caller overwrite it.
util.func public @f(%a: !stream.resource<staging>, %released: !hal.fence) -> i32 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %v = stream.resource.load %a[%c0] : !stream.resource<staging>{%n} -> i32
  hal.fence.signal<%released : !hal.fence>
  util.return %v : i32
}
