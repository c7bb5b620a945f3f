// expect: refuted value
util.func public @f() -> !util.buffer {
  %b = util.buffer.constant : !util.buffer = #util.composite<4xi8, [dense_resource<w> : tensor<4xi8>]>
  util.return %b : !util.buffer
}
{-# dialect_resources: { builtin: { w: "0x0400000001020305" } } #-}
