// weir-regression: 1
// target: checker
// compiler: weir
// fault: A dispatch of sixteen resources states that its last one, of 128 bytes, has 256, which the size query then gives.
util.func public @wide_dispatch_states_wrong_size(%a: !stream.resource<external>, %x: i32) -> (!stream.resource<external>, index) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %b = stream.async.splat %x : i32 -> !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@sum(%a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %a[%c0 to %n for %n], %b[%c0 to %n for %n]) : (!stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}, !stream.resource<external>{%n}) -> %b{%n}
  %size = stream.resource.size %r : !stream.resource<external>
  util.return %r, %size : !stream.resource<external>, index
}
