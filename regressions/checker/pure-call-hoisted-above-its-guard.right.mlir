// expect: proved
util.func private @share(%x: i32, %n: i32) -> i32 {
  %q = arith.divui %x, %n : i32
  util.return %q : i32
}
util.func public @main(%x: i32, %n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi ugt, %n, %zero : i32
  %r = scf.if %ok -> i32 {
    %q = util.call @share(%x, %n) : (i32, i32) -> i32
    scf.yield %q : i32
  } else {
    scf.yield %zero : i32
  }
  util.return %r : i32
}
