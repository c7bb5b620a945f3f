// What all our passes share.

#ifndef WEIR_SUPPORT_SIMPLEPASS_H
#define WEIR_SUPPORT_SIMPLEPASS_H

#include "Support/MLIR.h"

#include "mlir/Pass/Pass.h"

namespace weir {

/// `Derived` gives `kFlag`, `kDescription`, and `LogicalResult
/// transform(Root)`.
template <typename Derived, typename Root, typename... Dialects>
struct SimplePass : PassWrapper<Derived, OperationPass<Root>> {
  StringRef getArgument() const override { return Derived::kFlag; }
  StringRef getName() const override {
    return llvm::getTypeName<Derived>().rsplit("::").second;
  }
  StringRef getDescription() const override { return Derived::kDescription; }
  void getDependentDialects(DialectRegistry &registry) const override {
    (registry.insert<Dialects>(), ...);
  }
  void runOnOperation() override {
    if (failed(static_cast<Derived *>(this)->transform(this->getOperation())))
      this->signalPassFailure();
  }
};

} // namespace weir

#endif // WEIR_SUPPORT_SIMPLEPASS_H
