// weir-regression: 1
// target: checker
// compiler: weir
// fault: The indirect call reached the import @ext, and now reaches an empty function.
 func.func private @ext()
func.func @f() {
  %p = func.constant @ext : () -> ()
  func.call_indirect %p() : () -> ()
  return
}
