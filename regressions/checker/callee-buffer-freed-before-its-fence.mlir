// weir-regression: 1
// target: checker
// compiler: weir
// fault: Storage from a callee is freed without waiting for the callee's timepoint.
util.func private @make() -> (!stream.resource<external>, !stream.timepoint)
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %a, %t = util.call @make() : () -> (!stream.resource<external>, !stream.timepoint)
  %d = stream.resource.dealloca await(%t) => %a : !stream.resource<external>{%n} => !stream.timepoint
  util.return
}
