// weir-regression: 1
// target: checker
// compiler: weir
// fault: Where the assert fails, the function first waits for a fence that BEFORE never awaits, and hangs.
util.func public @f(%w: !hal.fence, %ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  cf.assert %ok, "bad"
  util.return
}
