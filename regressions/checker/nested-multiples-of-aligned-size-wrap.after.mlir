// expect: refuted bounds
util.func public @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %k = arith.constant 64 : index
  %z = arith.constant 0 : i8
  %s = util.align %n, %c16 : index
  %x = stream.resource.alloc uninitialized : !stream.resource<transient>{%s}
  %m0 = arith.muli %s, %k : index
  %a1 = util.align %m0, %c16 : index
  %m1 = arith.muli %a1, %k : index
  %a2 = util.align %m1, %c16 : index
  %m2 = arith.muli %a2, %k : index
  %a3 = util.align %m2, %c16 : index
  %m3 = arith.muli %a3, %k : index
  %a4 = util.align %m3, %c16 : index
  %m4 = arith.muli %a4, %k : index
  %a5 = util.align %m4, %c16 : index
  %m5 = arith.muli %a5, %k : index
  %a6 = util.align %m5, %c16 : index
  %m6 = arith.muli %a6, %k : index
  %a7 = util.align %m6, %c16 : index
  %m7 = arith.muli %a7, %k : index
  %a8 = util.align %m7, %c16 : index
  %m8 = arith.muli %a8, %k : index
  %a9 = util.align %m8, %c16 : index
  %m9 = arith.muli %a9, %k : index
  %y = stream.resource.alloc uninitialized : !stream.resource<transient>{%m9}
  %t = stream.cmd.execute with(%y as %w: !stream.resource<transient>{%m9}) {
    stream.cmd.fill %z, %w[%c0 for %a9] : i8 -> !stream.resource<transient>{%m9}
  } => !stream.timepoint
  %r = stream.timepoint.await %t => %y : !stream.resource<transient>{%m9}
  util.return
}
