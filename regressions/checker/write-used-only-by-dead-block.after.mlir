// expect: proved
util.global private mutable @kept : !stream.resource<transient>
util.func public @main(%a: !stream.resource<transient>, %v: i32) {
  util.return
}
