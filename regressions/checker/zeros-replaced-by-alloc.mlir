// weir-regression: 1
// target: checker
// compiler: weir
// fault: A splat of zero becomes a resource.alloc, whose bytes are undefined with or without its flag.
!r = !stream.resource<external>
util.func public @main() -> !r {
  %n = arith.constant 64 : index
  %z = arith.constant 0 : i32
  %0 = stream.async.splat %z : i32 -> !r{%n}
  util.return %0 : !r
}
