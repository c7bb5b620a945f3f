// weir-regression: 1
// target: checker
// compiler: weir
// fault: Only an unreachable block uses a write, so it may be dropped. The simulator called that a fault.
util.global private mutable @kept : !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %filled = stream.async.fill %v, %a[%c0 to %c8 for %c8] : i32 -> %a as !stream.resource<transient>{%c8}
  cf.br ^end
^never:
  util.global.store %filled, @kept : !stream.resource<transient>
  cf.br ^end
^end:
  util.return
}
