// expect: unknown
util.global private mutable @g : !stream.resource<external>
util.func public @f() -> (!stream.resource<external>, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<external>
  %r, %read = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  %s, %done = stream.async.execute await(%read) => with(%r as %x: !stream.resource<external>{%n}) -> %r{%n} {
    %y = stream.async.fill %one, %x[%c0 to %h for %h] : i32 -> %x as !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  util.return %s, %done : !stream.resource<external>, !stream.timepoint
}
util.func public @overwrite() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<external>
  %r = stream.async.fill %one, %a[%c0 to %n for %n] : i32 -> %a as !stream.resource<external>{%n}
  util.global.store %r, @g : !stream.resource<external>
  util.return
}
