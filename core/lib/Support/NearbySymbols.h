// A pass on one function has no symbol table of its module, and building one
// for each function takes quadratic time. This table is filled only as far as
// needed, from where callees mostly are: beside the function, and at the two
// ends of the module.

#ifndef WEIR_SUPPORT_NEARBYSYMBOLS_H
#define WEIR_SUPPORT_NEARBYSYMBOLS_H

#include "Support/MLIR.h"

#include <map>

namespace weir {

class NearbySymbols {
public:
  explicit NearbySymbols(Operation *function);

  /// As SymbolTable::lookupNearestSymbolFrom, for a `user` in any function of
  /// the module.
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

/// Keeps the tables while a pass goes from function to function. Such a pass
/// cannot change symbols.
class SharedSymbols {
public:
  /// Drops the tables, unless `root` is the function after the last root. Other
  /// passes may have run since then.
  void startOn(Operation *root);
  NearbySymbols &get(Operation *function);

private:
  Operation *expected = nullptr;
  /// By module.
  std::map<Operation *, NearbySymbols> tables;
};

} // namespace weir

#endif // WEIR_SUPPORT_NEARBYSYMBOLS_H
