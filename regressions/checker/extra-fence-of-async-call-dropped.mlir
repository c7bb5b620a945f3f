// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER gives the callee a null fence in place of the join of %a and %b.
util.func private @ext(!hal.fence, i32, !hal.fence, !hal.fence)
util.func public @f(%a: !hal.fence, %b: !hal.fence, %w: !hal.fence, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %j = hal.fence.join at([%a, %b]) flags("None") -> !hal.fence
  util.call @ext(%j, %one, %w, %s) : (!hal.fence, i32, !hal.fence, !hal.fence) -> ()
  util.return
}
