// A decoder loop: a cache and a position in mutable globals, and branches on values read back from the device.
// flags: --iree-hal-target-device=local
util.global private mutable @cache = dense<0.0> : tensor<32x8xf32>
util.global private mutable @position = 0 : index

util.func public @main(%prompt: tensor<1x8xf32>, %weights: tensor<8x8xf32>, %limit: index) -> (tensor<1x8xf32>, tensor<32x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0.0 : f32
  %stop = arith.constant 1000.0 : f32
  %damping = arith.constant dense<0.25> : tensor<1x8xf32>
  %last:2 = scf.while (%token = %prompt, %step = %c0) : (tensor<1x8xf32>, index) -> (tensor<1x8xf32>, index) {
    %head = tensor.extract %token[%c0, %c0] : tensor<1x8xf32>
    %running = arith.cmpf olt, %head, %stop : f32
    %in_budget = arith.cmpi ult, %step, %limit : index
    %more = arith.andi %running, %in_budget : i1
    scf.condition(%more) %token, %step : tensor<1x8xf32>, index
  } do {
  ^bb0(%token: tensor<1x8xf32>, %step: index):
    %shape = tensor.empty() : tensor<1x8xf32>
    %cleared = linalg.fill ins(%zero : f32) outs(%shape : tensor<1x8xf32>) -> tensor<1x8xf32>
    %state = linalg.matmul ins(%token, %weights : tensor<1x8xf32>, tensor<8x8xf32>) outs(%cleared : tensor<1x8xf32>) -> tensor<1x8xf32>
    %gate = tensor.extract %state[%c0, %c1] : tensor<1x8xf32>
    %positive = arith.cmpf ogt, %gate, %zero : f32
    %next = scf.if %positive -> tensor<1x8xf32> {
      %damped = arith.mulf %state, %damping : tensor<1x8xf32>
      scf.yield %damped : tensor<1x8xf32>
    } else {
      %mixed = arith.subf %token, %state : tensor<1x8xf32>
      scf.yield %mixed : tensor<1x8xf32>
    }
    %position = util.global.load @position : index
    %row = arith.remui %position, %c32 : index
    %cache = util.global.load @cache : tensor<32x8xf32>
    %updated = tensor.insert_slice %next into %cache[%row, 0] [1, 8] [1, 1] : tensor<1x8xf32> into tensor<32x8xf32>
    util.global.store %updated, @cache : tensor<32x8xf32>
    %advanced = arith.addi %position, %c1 : index
    util.global.store %advanced, @position : index
    %next_step = arith.addi %step, %c1 : index
    scf.yield %next, %next_step : tensor<1x8xf32>, index
  }
  %history = util.global.load @cache : tensor<32x8xf32>
  util.return %last#0, %history : tensor<1x8xf32>, tensor<32x8xf32>
}
