// expect: proved
// before-ties: value
module {
  util.func public @copy_on_write_keeps_old_value(%arg0: i32) -> (!stream.resource<external>, !stream.resource<external>) {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %0 = stream.async.splat %arg0 : i32 -> !stream.resource<external>{%c128}
    %1 = stream.async.clone %0 : !stream.resource<external>{%c128} -> !stream.resource<external>{%c128}
    %2 = stream.async.dispatch @ex::@mutate(%1[%c0 to %c128 for %c128]) : (!stream.resource<external>{%c128}) -> %1{%c128}
    %3 = stream.async.dispatch @ex::@read(%0[%c0 to %c128 for %c128]) : (!stream.resource<external>{%c128}) -> !stream.resource<external>{%c128}
    util.return %2, %3 : !stream.resource<external>, !stream.resource<external>
  }
}
