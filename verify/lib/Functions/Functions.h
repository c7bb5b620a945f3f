// The functions of a module that are checked, and their names.

#ifndef WEIR_FUNCTIONS_H
#define WEIR_FUNCTIONS_H

#include "Support/MLIR.h"

#include <map>

namespace weir {

using NamedFunctions = MapVector<std::string, FunctionOpInterface,
                                 std::map<std::string, unsigned>>;

/// The functions and initializers that have a body, but not kernels. An
/// initializer is called `initializer#0` and so on. A function of a nested
/// module has `module::` before its name. Initializers that were added to
/// `original` are numbered apart, as `added-initializer#0`.
NamedFunctions getFunctions(ModuleOp module, ModuleOp original = {});

/// The initializers of `module` that assign globals, but none of `original`.
SmallVector<FunctionOpInterface> getAddedInitializers(Operation *module,
                                                      Operation *original);

/// The positions of `functions`, each after those of the ones that it calls,
/// but for recursion.
std::vector<size_t> sortCalleesFirst(const NamedFunctions &functions);

/// How private functions are used. It reads each module once.
class FunctionUses {
public:
  bool isOnlyCalled(FunctionOpInterface function) {
    return find(function) == kCalled;
  }
  bool isUnused(FunctionOpInterface function) { return !find(function); }

private:
  enum Use : uint8_t { kCalled = 1, kOther = 2 };
  unsigned find(FunctionOpInterface function);

  DenseMap<Operation *, DenseMap<StringAttr, unsigned>> byModule;
};

/// The name that printed IR starts with, just after its `@`.
StringRef takeSymbol(StringRef text);

/// Visits the symbols in `attribute`, also those in its parts that are kept as
/// text. It may be null.
void forEachNamedSymbol(Attribute attribute,
                        function_ref<void(StringAttr)> visit);

/// Visits the symbols that `op` names if it is an unknown op, or makes into a
/// value for one to use. MLIR's search for uses misses some of those.
void forEachUnknownUse(Operation *op, function_ref<void(StringAttr)> visit);

} // namespace weir

#endif // WEIR_FUNCTIONS_H
