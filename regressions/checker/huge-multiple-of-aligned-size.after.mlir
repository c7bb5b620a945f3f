// expect: unknown
util.func public @f(%n: index) {
  %c16 = arith.constant 16 : index
  %k = arith.constant 140737488355328 : index
  %s = util.align %n, %c16 : index
  %x = stream.resource.alloc uninitialized : !stream.resource<transient>{%s}
  %h = arith.muli %s, %k : index
  %y = stream.resource.alloc uninitialized : !stream.resource<transient>{%h}
  util.return
}
