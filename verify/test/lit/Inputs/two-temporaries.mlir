!t = !stream.resource<transient>
util.func public @main() -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %small = arith.constant 16 : index
  %large = arith.constant 1024 : index
  %a = stream.async.dispatch @ex::@make_a() : () -> !t{%large}
  %b = stream.async.dispatch @ex::@make_b() : () -> !t{%large}
  %sum_a = stream.async.dispatch @ex::@sum(%a[%c0 to %large for %large]) : (!t{%large}) -> !t{%small}
  %sum_b = stream.async.dispatch @ex::@sum(%b[%c0 to %large for %large]) : (!t{%large}) -> !t{%small}
  util.return %sum_a, %sum_b : !t, !t
}
