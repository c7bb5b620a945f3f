// expect: refuted value
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !util.buffer, %arg2: i64) {
    util.return
  }
}

