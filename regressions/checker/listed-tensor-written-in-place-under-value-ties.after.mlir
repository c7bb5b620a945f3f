// expect: unknown
// before-ties: value
util.func public @f(%list: !util.list<!stream.resource<external>>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  "util.list.set"(%list, %c0, %x) : (!util.list<!stream.resource<external>>, index, !stream.resource<external>) -> ()
  %w = stream.async.fill %two, %x[%c0 to %n for %n] : i32 -> %x as !stream.resource<external>{%n}
  util.return %w : !stream.resource<external>
}
