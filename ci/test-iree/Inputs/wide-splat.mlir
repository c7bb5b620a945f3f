util.global private mutable @state = dense<1> : tensor<8xi64>
util.func public @fill(%value: i64) {
  %filled = flow.tensor.splat %value : tensor<8xi64>
  util.global.store %filled, @state : tensor<8xi64>
  util.return
}
util.func public @add(%x: tensor<8xi64>) -> tensor<8xi64> {
  %state = util.global.load @state : tensor<8xi64>
  %sum = arith.addi %state, %x : tensor<8xi64>
  util.return %sum : tensor<8xi64>
}
