// Which values of a function may share storage, and what each op does to it.

#ifndef WEIR_SCHEDULING_STORAGE_H
#define WEIR_SCHEDULING_STORAGE_H

#include "Dialect/Stream/Stream.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"

namespace weir {

/// Something that ops read and write: a class of values that may share storage,
/// a global variable, or one of the few that every function has.
using Place = unsigned;

struct Access {
  Place place;
  bool writes;
};

/// What an op does, with everything nested in it.
struct Footprint {
  SmallVector<Access, 4> accesses;
  /// A call, an assert or an unknown op, which nothing crosses.
  bool isBarrier = false;
  /// It signals a fence, which other work may be waiting for.
  bool signals = false;
  /// It reaches storage through a global, and not only through its operands.
  bool usesGlobals = false;
};

/// A flow-insensitive alias analysis by union-find. It is linear, and its loss
/// of precision matters only for storage that is written in place.
class StorageAnalysis {
public:
  /// Written by every host effect, which keeps them in order.
  static constexpr Place kHostEffects = 0;
  /// Written by every collective, for the same reason.
  static constexpr Place kChannels = 1;
  static constexpr Place kParameters = 2;

  explicit StorageAnalysis(FunctionOpInterface function);

  std::optional<Place> getPlace(Value value) const;
  Footprint getFootprint(Operation *op) const;

  /// Whether only the host touches `place`, so that program order protects it.
  bool isHostOnly(Place place) const { return hostOnly[place]; }
  /// Whether this function writes `place` in place.
  bool isWritten(Place place) const { return written[place]; }
  bool isWritten(Value value) const;
  /// Whether `place` may be storage that other functions have.
  bool isOutside(Place place) const;
  /// Whether this function, its callers or its next call may write `place`.
  bool isContested(Place place) const {
    return written[place] || shared[place];
  }

  /// Whether a global that this function or its callees use may hold `place`.
  bool mayBeGlobal(Place place) const {
    return reachesOutside && shared[place];
  }

  /// Whether `op` is a call whose body is not in sight.
  bool isOpaqueCall(Operation *op) const;

  /// Gives `copy`, a new value, the place of `original`.
  void addCopy(Value copy, Value original);

private:
  unsigned addElement();
  unsigned getElement(Value value);
  unsigned getOutsideElement(Type type) const;
  void unite(Value a, Value b);
  void uniteWithOutside(ValueRange values);
  void uniteThrough(Operation *op);
  void uniteThroughRegions(Operation *op);
  void uniteArguments(FunctionOpInterface function);

  void addOwnFootprint(Operation *op, Footprint &footprint) const;
  void addOpaqueFootprint(Operation *op, Footprint &footprint) const;
  void addAccess(Value value, bool writes, Footprint &footprint) const;

  llvm::IntEqClasses classes;
  unsigned elementCount = 0;
  DenseMap<Value, unsigned> elements;
  DenseMap<Attribute, unsigned> variables;
  bool reachesOutside = false;
  llvm::BitVector hostOnly, written, shared;
  mutable SymbolTableCollection symbols;
};

} // namespace weir

#endif // WEIR_SCHEDULING_STORAGE_H
