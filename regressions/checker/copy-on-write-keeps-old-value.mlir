// weir-regression: 1
// target: checker
// compiler: weir
// fault: A value is read after a tied write to it, and copy-on-write adds the clone that keeps its old contents.
util.func public @copy_on_write_keeps_old_value(%x: i32) -> (!stream.resource<external>, !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a = stream.async.splat %x : i32 -> !stream.resource<external>{%n}
  %w = stream.async.dispatch @ex::@mutate(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %a{%n}
  %r = stream.async.dispatch @ex::@read(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %w, %r : !stream.resource<external>, !stream.resource<external>
}
