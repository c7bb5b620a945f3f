// weir-regression: 1
// target: checker
// compiler: weir
// fault: Two globals no longer share one storage, and an external call before the return hides it.
util.global private mutable @a : !stream.resource<variable>
util.global private mutable @b : !stream.resource<variable>
util.func private @log()
util.func public @f() {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %x = stream.async.splat %one : i32 -> !stream.resource<variable>{%n}
  util.global.store %x, @a : !stream.resource<variable>
  util.global.store %x, @b : !stream.resource<variable>
  util.call @log() : () -> ()
  util.return
}
util.func public @bump() -> !stream.resource<variable> {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %a = util.global.load @a : !stream.resource<variable>
  %r = stream.async.fill %two, %a[%c0 to %n for %n] : i32 -> %a as !stream.resource<variable>{%n}
  util.global.store %r, @a : !stream.resource<variable>
  %b = util.global.load @b : !stream.resource<variable>
  %c = stream.async.clone %b : !stream.resource<variable>{%n} -> !stream.resource<variable>{%n}
  util.return %c : !stream.resource<variable>
}
