// expect: refuted effect
util.func private @ext(!hal.fence, i32, !hal.fence, !hal.fence)
util.func public @f(%a: !hal.fence, %b: !hal.fence, %w: !hal.fence, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %j = util.null : !hal.fence
  util.call @ext(%j, %one, %w, %s) : (!hal.fence, i32, !hal.fence, !hal.fence) -> ()
  util.return
}
