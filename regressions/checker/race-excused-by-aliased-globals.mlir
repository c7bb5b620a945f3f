// weir-regression: 1
// target: checker
// compiler: weir
// fault: A wait between two writes of one global is dropped; BEFORE races only if the two globals are the same storage.
util.global private mutable @a : !stream.resource<variable>
util.global private mutable @b : !stream.resource<variable>
util.func public @f() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = util.global.load @a : !stream.resource<variable>
  %b = util.global.load @b : !stream.resource<variable>
  %t = stream.cmd.execute with(%a as %x: !stream.resource<variable>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<variable>{%n}
  } => !stream.timepoint
  %u = stream.cmd.execute with(%b as %x: !stream.resource<variable>{%n}) {
    stream.cmd.fill %two, %x[%c0 for %n] : i32 -> !stream.resource<variable>{%n}
  } => !stream.timepoint
  %v = stream.cmd.execute await(%t) => with(%a as %x: !stream.resource<variable>{%n}) {
    stream.cmd.fill %three, %x[%c0 for %n] : i32 -> !stream.resource<variable>{%n}
  } => !stream.timepoint
  %j = stream.timepoint.join max(%t, %u, %v) => !stream.timepoint
  %r:2 = stream.timepoint.await %j => %a, %b : !stream.resource<variable>{%n}, !stream.resource<variable>{%n}
  util.return
}
