// expect: unknown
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
  scf.if %z {
    %u = stream.timepoint.await sync %t => %a : !r{%n}
  }
  util.call @run(%z) : (i1) -> ()
  %w = stream.timepoint.await sync %t => %a : !r{%n}
  util.return
}
