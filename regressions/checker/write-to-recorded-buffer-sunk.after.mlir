// expect: unknown
!e = !stream.resource<external>
util.func public @f(%d: !hal.device, %q: i64, %b: !hal.buffer, %ex: !hal.executable) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %cmd = hal.command_buffer.create device(%d : !hal.device) mode(OneShot) categories(Dispatch) affinity(%q) : !hal.command_buffer
  hal.command_buffer.dispatch.indirect<%cmd : !hal.command_buffer> target(%ex : !hal.executable)[%q] workgroups(%b : !hal.buffer)[%c0] bindings([(%b : !hal.buffer)[%c0, %n]]) flags("None")
  hal.command_buffer.finalize<%cmd : !hal.command_buffer>
  %a = stream.tensor.import %b : !hal.buffer -> tensor<4xi32> in !e{%n}
  "test.run"(%cmd) : (!hal.command_buffer) -> ()
  %t = stream.cmd.execute with(%a as %x: !e{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !e{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t => %a : !e{%n}
  util.return
}
