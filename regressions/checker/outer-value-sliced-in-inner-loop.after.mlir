// expect: refuted value
util.func public @main(%a: !stream.resource<external>, %b: !stream.resource<external>, %n: index, %m: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %s = stream.async.splat %z : i32 -> !stream.resource<external>{%c4}
  %a2 = stream.async.clone %a : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
  %o:2 = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %a2, %out = %s) -> (!stream.resource<external>, !stream.resource<external>) {
    %nx = stream.async.clone %b : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
    %w:3 = scf.while (%j = %c0, %len = %c4) : (index, index) -> (index, index, !stream.resource<external>) {
      %sl = stream.async.slice %cur[%c0 to %len] : !stream.resource<external>{%c4} -> !stream.resource<external>{%len}
      %go = arith.cmpi slt, %j, %m : index
      scf.condition(%go) %j, %len, %sl : index, index, !stream.resource<external>
    } do {
    ^bb0(%j: index, %len: index, %q: !stream.resource<external>):
      %j1 = arith.addi %j, %c1 : index
      scf.yield %j1, %len : index, index
    }
    %res = stream.async.clone %b : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
    scf.yield %nx, %res : !stream.resource<external>, !stream.resource<external>
  }
  util.return %o#1 : !stream.resource<external>
}
