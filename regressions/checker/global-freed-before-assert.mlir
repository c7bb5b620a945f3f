// weir-regression: 1
// target: checker
// compiler: weir
// fault: If the assert fails, AFTER leaves freed storage in @g for the next call.
!r = !stream.resource<transient>
util.global private mutable @g : !r
util.func public @main(%ok: i1, %v: i32) {
  %c8 = arith.constant 8 : index
  %old = util.global.load @g : !r
  %a = stream.async.splat %v : i32 -> !r{%c8}
  util.global.store %a, @g : !r
  cf.assert %ok, "ok"
  %t = stream.resource.dealloca %a : !r{%c8} => !stream.timepoint
  
  util.global.store %old, @g : !r
  util.return
}
