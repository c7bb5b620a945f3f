// weir-regression: 1
// target: checker
// compiler: weir
// fault: A race between a loop and one read before it excuses no race with another read.
util.func public @main(%n: index) -> (!stream.resource<external>, !stream.resource<external>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %state, %made = stream.async.execute with() -> !stream.resource<external>{%c16} {
    %0 = stream.async.splat %zero : i32 -> !stream.resource<external>{%c16}
    stream.yield %0 : !stream.resource<external>{%c16}
  } => !stream.timepoint
  %first, %firstDone = stream.async.execute await(%made) => with(%state as %x: !stream.resource<external>{%c16}) -> !stream.resource<external>{%c16} {
    %0 = stream.async.clone %x : !stream.resource<external>{%c16} -> !stream.resource<external>{%c16}
    stream.yield %0 : !stream.resource<external>{%c16}
  } => !stream.timepoint
  %c8 = arith.constant 8 : index
  %second, %secondDone = stream.async.execute await(%made) => with(%state as %x: !stream.resource<external>{%c16}) -> !stream.resource<external>{%c8} {
    %0 = stream.async.slice %x[%c0 to %c8] : !stream.resource<external>{%c16} -> !stream.resource<external>{%c8}
    stream.yield %0 : !stream.resource<external>{%c8}
  } => !stream.timepoint
  scf.for %i = %c0 to %n step %c1 {
    %filled, %done = stream.async.execute await(%secondDone) => with(%state as %x: !stream.resource<external>{%c16}) -> %state{%c16} {
      %0 = stream.async.fill %one, %x[%c0 to %c16 for %c16] : i32 -> %x as !stream.resource<external>{%c16}
      stream.yield %0 : !stream.resource<external>{%c16}
    } => !stream.timepoint
    %ready = stream.timepoint.await sync %done => %filled : !stream.resource<external>{%c16}
  }
  %r = stream.timepoint.await %firstDone => %first : !stream.resource<external>{%c16}
  %s = stream.timepoint.await %secondDone => %second : !stream.resource<external>{%c8}
  util.return %r, %s : !stream.resource<external>, !stream.resource<external>
}
