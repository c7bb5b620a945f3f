// expect: refuted effect
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.channel, %arg2: !stream.resource<transient>) {
    util.return
  }
}
