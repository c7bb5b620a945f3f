// expect: unknown
util.func public @f(%a: !stream.resource<external>, %ok: i1) -> (!stream.resource<external>, !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %m = arith.constant -1 : i32
  %old = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %q = stream.async.fill %one, %a[%c0 to %h for %h] : i32 -> %a as !stream.resource<external>{%n}
  %r = stream.async.fill %one, %q[%h to %n for %h] : i32 -> %q as !stream.resource<external>{%n}
  cf.assert %ok, "read only"
  util.return %old, %r : !stream.resource<external>, !stream.resource<external>
}
