!r = !stream.resource<transient>
util.func @main(%a: !r, %n: index, %v: i32) -> (!r, !r) {
  %z = arith.constant 0 : index
  %copy = stream.async.clone %a : !r{%n} -> !r{%n}
  %filled = stream.async.fill %v, %a[%z to %n for %n] : i32 -> %a as !r{%n}
  util.return %copy, %filled : !r, !r
}
