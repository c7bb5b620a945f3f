// A pass on one function can keep no symbol table of its module, and building
// one for each function takes quadratic time. This table is filled only as far
// as needed, from where callees mostly are: beside the function, and at the two
// ends of the module.

#ifndef WEIR_SUPPORT_NEARBYSYMBOLS_H
#define WEIR_SUPPORT_NEARBYSYMBOLS_H

#include "Support/MLIR.h"

namespace weir {

class NearbySymbols {
public:
  explicit NearbySymbols(Operation *function);

  /// As SymbolTable::lookupNearestSymbolFrom, for a `user` in the function.
  Operation *lookup(Operation *user, SymbolRefAttr name);

private:
  struct Span {
    Block::iterator begin, end;
  };
  void read(Operation &op);

  Operation *module;
  /// The ops that are not read yet: those before the function, and the rest.
  SmallVector<Span, 2> unread;
  DenseMap<Attribute, Operation *> symbols;
};

} // namespace weir

#endif // WEIR_SUPPORT_NEARBYSYMBOLS_H
