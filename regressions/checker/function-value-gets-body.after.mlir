// expect: unknown
 func.func private @ext() { return }
func.func @f() {
  %p = func.constant @ext : () -> ()
  func.call_indirect %p() : () -> ()
  return
}
