// A result is the storage of a global, where it was a copy.
// weir-regression: 1
// target: checker
!r = !stream.resource<transient>
util.global private mutable @state : !r
util.func public @main(%v: i8) -> !r {
  %c8 = arith.constant 8 : index
  %a = stream.async.splat %v : i8 -> !r{%c8}
  util.global.store %a, @state : !r
  %copy = stream.async.clone %a : !r{%c8} -> !r{%c8}
  util.return %copy : !r
}
