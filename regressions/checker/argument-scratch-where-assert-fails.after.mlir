// expect: unknown
util.func public @f(%a: !stream.resource<staging>, %ok: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %x = stream.resource.load %a[%c0] : !stream.resource<staging>{%n} -> i32
  stream.resource.store %one, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  cf.assert %ok, "bad"
  stream.resource.store %x, %a[%c0] : i32 -> !stream.resource<staging>{%n}
  util.return %x : i32
}
