// weir-regression: 1
// target: checker
// compiler: weir
// fault: An executable is deleted while a dispatch of it stays.
stream.executable private @ex {
  stream.executable.export public @k
  builtin.module {
    func.func @k(%a: !stream.binding, %b: !stream.binding) {
      return
    }
  }
}
util.func public @f(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
