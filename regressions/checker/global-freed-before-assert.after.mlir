// expect: unknown
!r = !stream.resource<transient>
util.global private mutable @g : !r
util.func public @main(%ok: i1, %v: i32) {
  %c8 = arith.constant 8 : index
  %old = util.global.load @g : !r
  %a = stream.async.splat %v : i32 -> !r{%c8}
  util.global.store %a, @g : !r
  
  %t = stream.resource.dealloca %a : !r{%c8} => !stream.timepoint
  cf.assert %ok, "ok"
  util.global.store %old, @g : !r
  util.return
}
