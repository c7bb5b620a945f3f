// What the text of a whole module shows of its private globals. Each answer
// holds after the initializers and across every call, or is "no".

#ifndef WEIR_CONVENTIONS_GLOBALUSES_H
#define WEIR_CONVENTIONS_GLOBALUSES_H

#include "Dialect/Util/UtilOps.h"

namespace weir {

struct GlobalUses {
  util::GlobalOp op;
  SmallVector<util::GlobalLoadOp> loads;
  SmallVector<util::GlobalStoreOp> stores;
  /// Whether only these ops reach it: it is private, and nothing else names it.
  bool isClosed = false;
  /// Whether no store runs once the initializers have ended.
  bool isFinal = true;
  /// Whether an initializer surely stores to it before anything can load it.
  bool isStoredFirst = false;
  /// Whether it is the size or an extent of another, like `@g__size`, and has
  /// no initial value. It then means nothing until it is stored.
  bool startsUndefined = false;

  /// The one value that a load can give, or null.
  Attribute getConstant() const;
};

/// The globals that `module` itself declares.
class ModuleGlobals {
public:
  explicit ModuleGlobals(ModuleOp module);

  GlobalUses *find(StringAttr name) {
    auto *entry = globals.find(name);
    return entry == globals.end() ? nullptr : &entry->second;
  }

  /// Groups the closed globals that hold one value whenever one is loaded.
  SmallVector<SmallVector<GlobalUses *>> findTwins();

  /// The global from which the one store of `copy` takes its final value.
  GlobalUses *findCopied(const GlobalUses &copy);

  ModuleOp module;
  MapVector<StringAttr, GlobalUses> globals;

private:
  void followInitializers();
};

} // namespace weir

#endif // WEIR_CONVENTIONS_GLOBALUSES_H
