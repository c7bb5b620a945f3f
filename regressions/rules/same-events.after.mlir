// expect: refuted effect
util.func private @open()
util.func private @close()
util.func public @main() {
  util.call @close() : () -> ()
  util.call @open() : () -> ()
  util.return
}
