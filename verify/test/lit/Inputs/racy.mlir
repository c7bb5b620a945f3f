!r = !stream.resource<transient>
util.func @main(%a: !r, %n: index, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %copy, %copied = stream.async.execute with(%a as %in: !r{%n}) -> !r{%n} {
    %out = stream.async.clone %in : !r{%n} -> !r{%n}
    stream.yield %out : !r{%n}
  } => !stream.timepoint
  %filled, %done = stream.async.execute with(%a as %in: !r{%n}) -> %a{%n} {
    %out = stream.async.fill %v, %in[%z to %n for %n] : i32 -> %in as !r{%n}
    stream.yield %out : !r{%n}
  } => !stream.timepoint
  %first = stream.timepoint.await %copied => %copy : !r{%n}
  %second = stream.timepoint.await %done => %filled : !r{%n}
  util.return %first, %second : !r, !r
}
