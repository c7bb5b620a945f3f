// expect: unknown
!r = !stream.resource<external>
util.func public @f(%v: !hal.buffer_view, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %two = arith.constant 2 : i32
  %a = stream.tensor.import %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  scf.if %c {
    %x = stream.tensor.import consume %v : !hal.buffer_view -> tensor<32xi32> in !r{%n}
  }
  %b = stream.async.clone %a : !r{%n} -> !r{%n}
  %d = stream.async.fill %two, %a[%c0 to %n for %n] : i32 -> %a as !r{%n}
  %e = stream.async.update %b, %d[%c0 to %n] : !r{%n} -> %d as !r{%n}
  util.return
}
