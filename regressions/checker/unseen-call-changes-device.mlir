// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER asks for the external call on device b, where BEFORE asks for device a.
util.global private @a : !hal.device
util.global private @b : !hal.device
util.func private @ext(i32)
util.func public @f(%x: i32) {
  util.call @ext(%x) {stream.affinity = #hal.device.affinity<@a>} : (i32) -> ()
  util.return
}
