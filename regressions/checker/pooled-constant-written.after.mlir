// expect: unknown
!c = !stream.resource<constant>
util.func public @f(%v: i32) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %k, %t = stream.resource.constants : !c{%n} = dense<[1,2,3,4]> : tensor<4xi32> => !stream.timepoint
  %u = stream.cmd.execute await(%t) => with(%k as %y: !c{%n}) {
    stream.cmd.fill %v, %y[%c0 for %n] : i32 -> !c{%n}
  } => !stream.timepoint
  util.return
}
