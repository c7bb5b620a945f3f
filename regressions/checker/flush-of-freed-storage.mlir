// weir-regression: 1
// target: checker
// compiler: weir
// fault: A flush is added on storage that is already freed.
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %a, %t = stream.resource.alloca uninitialized : !stream.resource<transient>{%n} => !stream.timepoint
  %d = stream.resource.dealloca await(%t) => %a : !stream.resource<transient>{%n} => !stream.timepoint
  util.return
}
