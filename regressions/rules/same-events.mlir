// Two calls to the outside change places.
// weir-regression: 1
// target: checker
util.func private @open()
util.func private @close()
util.func public @main() {
  util.call @open() : () -> ()
  util.call @close() : () -> ()
  util.return
}
