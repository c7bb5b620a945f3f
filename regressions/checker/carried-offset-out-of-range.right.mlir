// expect: proved
util.func public @main(%a: !stream.resource<external>, %n: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %far = arith.constant 48 : index
  %whole = stream.resource.subview %a[%c0] : !stream.resource<external>{%c64} -> !stream.resource<external>{%c64}
  %last:3 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c0, %y = %c16, %z = %far) -> (index, index, index) {
    %part = stream.resource.subview %a[%x] : !stream.resource<external>{%c64} -> !stream.resource<external>{%c16}
    scf.yield %y, %z, %x : index, index, index
  }
  util.return %whole : !stream.resource<external>
}
