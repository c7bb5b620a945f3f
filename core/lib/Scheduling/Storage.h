// Which values of a function may share storage, and what each op does to it.

#ifndef WEIR_SCHEDULING_STORAGE_H
#define WEIR_SCHEDULING_STORAGE_H

#include "Dialect/Stream/Stream.h"
#include "Scheduling/Origins.h"
#include "Support/NearbySymbols.h"
#include "Support/ValueMap.h"

namespace weir {

/// Something that ops read and write.
struct Place {
  /// Values that flow together, a global variable, or one of the few groups
  /// that every function has.
  unsigned group = 0;
  Origins origins = 1;

  bool overlaps(Place other) const {
    return group == other.group && (origins & other.origins);
  }
};

/// Whether `op` is one of scf's branches and loops.
inline bool isStructured(Operation *op) {
  return isa<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(op);
}

struct Access {
  Place place;
  bool writes;
};

/// What an op does, with everything nested in it.
struct Footprint {
  /// The op, if it is a branch or a loop. Storage that is made in there is left
  /// out.
  Operation *scope = nullptr;
  SmallVector<Access, 4> accesses;
  /// A call, an assert, a blocking wait or an unknown op, which nothing
  /// crosses.
  bool isBarrier = false;
  /// It signals a fence, which other work may be waiting for.
  bool signals = false;
  /// It waits for a timepoint, on the host or on a device.
  bool awaits = false;
  /// It reaches storage through a global, and not only through its operands.
  bool usesGlobals = false;
};

/// A linear alias analysis. Union-find gives the groups. Origins are told apart
/// only where it matters: in storage that is written in place or awaited.
///
/// Origins follow the flow through globals: what is stored can come out of
/// later loads only, and a load right after a store gives just what was stored.
class StorageAnalysis {
public:
  /// Written by every host effect, which keeps them in order.
  static constexpr Place kHostEffects = {0};
  /// Written by every collective, for the same reason.
  static constexpr Place kChannels = {1};
  static constexpr Place kParameters = {2};

  StorageAnalysis(FunctionOpInterface function, NearbySymbols &symbols);

  std::optional<Place> getPlace(Value value) const;
  bool mayBe(Value value, Place place) const {
    std::optional<Place> own = getPlace(value);
    return own && own->overlaps(place);
  }
  Footprint getFootprint(Operation *op) const;

  /// Whether only the host touches `place`, so that program order protects it.
  bool isHostOnly(Place place) const { return hostOnly[place.group]; }
  /// Whether this function writes `place` in place.
  bool isWritten(Place place) const { return has(written, place); }
  bool isWritten(Value value) const;
  /// Whether the group of `place` has storage that other functions may have.
  bool isOutside(Place place) const;
  /// Whether this function, its callers or its next call may write `place`.
  bool isContested(Place place) const {
    return has(written, place) || has(shared, place);
  }
  /// Whether others can reach `place` without this function's results.
  bool isLent(Place place) const { return has(lent, place); }
  bool isReturned(Place place) const { return has(returned, place); }

  /// Whether a global that this function or its callees use may hold `place`.
  bool mayBeGlobal(Place place) const {
    return reachesOutside && has(shared, place);
  }

  /// Whether `op` is a call whose body is not in sight.
  bool isOpaqueCall(Operation *op) const;

  /// Gives `copy`, a new value, the place of `original`.
  void addCopy(Value copy, Value original);

private:
  /// Some origins of each group.
  using PlaceSet = std::vector<Origins>;
  static bool has(const PlaceSet &set, Place place) {
    return set[place.group] & place.origins;
  }
  static void add(PlaceSet &set, Place place) {
    set[place.group] |= place.origins;
  }

  void findWrites(ArrayRef<Operation *> ops);
  void findCallerPlaces(FunctionOpInterface function);

  Place getElementPlace(unsigned element) const {
    return {groups[element], origins[element]};
  }
  unsigned addElement();
  unsigned getElement(Value value);
  unsigned getOutsideElement(Type type) const;
  void advanceOutside();
  void followGlobal(Operation *op);
  void addFlow(Value from, Value to);
  void unite(unsigned a, unsigned b);
  void uniteWithOutside(ValueRange values);
  void uniteThrough(Operation *op);
  void uniteThroughRegions(Operation *op);
  void uniteArguments(FunctionOpInterface function);

  void addOwnFootprint(Operation *op, Footprint &footprint) const;
  void addOpaqueFootprint(Operation *op, Footprint &footprint) const;
  void addAccess(Value value, bool writes, Footprint &footprint) const;

  llvm::IntEqClasses groups;
  std::vector<Flow> flows;
  std::vector<Origins> origins;
  unsigned elementCount = 0;
  ValueMap<unsigned, 16> elements;
  DenseMap<Attribute, unsigned> variables;
  /// By lifetime, what the globals may hold at the op that is being followed,
  /// and in the end at any op.
  SmallVector<unsigned, 8> outside;
  SmallVector<bool, 8> isOutsideUsed;
  /// Whether that op runs after all that have used `outside` so far.
  bool isAfterOutsideUses = false;
  /// What the ops just before it, in its block, have assigned to globals.
  llvm::SmallDenseMap<Attribute, Value> assigned;
  /// The new storage that calls whose bodies are out of sight give.
  SmallVector<Value> calleeResults;
  bool reachesOutside = false;
  llvm::BitVector hostOnly;
  PlaceSet written, shared, lent, returned;
  NearbySymbols &symbols;
};

} // namespace weir

#endif // WEIR_SCHEDULING_STORAGE_H
