#ifndef WEIR_SUPPORT_CALLEE_H
#define WEIR_SUPPORT_CALLEE_H

#include "Support/MLIR.h"

namespace weir {

/// The function with a body that `op` calls, as it is named from `scope`. Null
/// if there is none.
inline FunctionOpInterface findDefinedCallee(Operation *op, Operation *scope,
                                             SymbolTableCollection &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                   : SymbolRefAttr();
  auto callee =
      name ? symbols.lookupNearestSymbolFrom<FunctionOpInterface>(scope, name)
           : nullptr;
  return callee && !callee.isExternal() ? callee : nullptr;
}

} // namespace weir

#endif // WEIR_SUPPORT_CALLEE_H
