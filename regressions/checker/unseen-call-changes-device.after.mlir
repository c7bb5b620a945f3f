// expect: unknown
util.global private @a : !hal.device
util.global private @b : !hal.device
util.func private @ext(i32)
util.func public @f(%x: i32) {
  util.call @ext(%x) {stream.affinity = #hal.device.affinity<@b>} : (i32) -> ()
  util.return
}
