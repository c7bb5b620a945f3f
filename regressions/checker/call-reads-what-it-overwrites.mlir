// weir-regression: 1
// target: checker
// compiler: weir
// fault: The external call now gets one storage as its input and as its tied output.
util.func private @reverse(%o: !stream.resource<external>, %i: !stream.resource<external>) -> %o
util.func public @f(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %x = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %y = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %r = util.call @reverse(%x, %y) : (!stream.resource<external>, !stream.resource<external>) -> %x
  util.return %r : !stream.resource<external>
}
