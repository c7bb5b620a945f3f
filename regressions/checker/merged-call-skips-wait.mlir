// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where %z is false, the call, which may read the parameter, no longer waits for the write to it.
!r = !stream.resource<external>
!t = !stream.timepoint
util.func private @run(i1)
util.func public @f(%a: !r, %z: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %o = arith.constant 0 : i64
  %yes = arith.constant true
  %no = arith.constant false
  %key = util.buffer.constant : !util.buffer = "w"
  %t = stream.cmd.parameter.write %a[%c0 for %h] : !r{%n} -> %key[%o] => !t
  %w = stream.timepoint.await sync %t => %a : !r{%n}
  scf.if %z {
    util.call @run(%yes) : (i1) -> ()
  } else {
    util.call @run(%no) : (i1) -> ()
  }
  util.return
}
