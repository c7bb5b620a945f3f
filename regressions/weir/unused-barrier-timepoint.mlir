// weir-regression: 1
// target: fold
// compiler: weir
// fault: A fold dropped the host wait before a barrier whose timepoint the caller never gets.
!r = !stream.resource<transient>
util.func public @main(%n: index) -> !r {
  %made, %done = stream.async.execute with() -> !r{%n} {
    %a = stream.async.dispatch @ex::@make() : () -> !r{%n}
    stream.yield %a : !r{%n}
  } => !stream.timepoint
  %ready = stream.timepoint.await %done => %made : !r{%n}
  %out, %unused = stream.timepoint.barrier %ready : !r{%n} => !stream.timepoint
  util.return %out : !r
}
