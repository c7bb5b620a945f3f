// Says what it takes for an access not to race with those before it.

#ifndef WEIR_SYMBOLIC_HAZARDS_H
#define WEIR_SYMBOLIC_HAZARDS_H

#include "Symbolic/Claim.h"
#include "Symbolic/Memory.h"

namespace weir::prover {

/// Who performs an access, and when.
struct Actor {
  /// The event of its region, or else the moment that the host is at.
  Time time = nullptr;
  bool isHost = true;
  Operation *op = nullptr;
  /// For each open wave: the serial numbers at which it, and its current
  /// member, began. The accesses between the two are not ordered with this one.
  SmallVector<std::pair<unsigned, unsigned>, 1> waves;

  Term fingerprint = nullptr;

  bool isBeside(unsigned serial) const {
    return llvm::any_of(waves, [&](std::pair<unsigned, unsigned> wave) {
      return wave.first < serial && serial < wave.second;
    });
  }
};

class Hazards {
public:
  Hazards(Terms &terms, Timeline &timeline, State &state, Memory &memory)
      : terms(terms), timeline(timeline), state(state), memory(memory) {}

  /// Gets a condition that must hold, and the earlier access that it is about.
  using Report = function_ref<void(Term holds, const Access &earlier)>;

  /// Checks an access, through any cell that may be the storage, and logs it.
  /// A range with no length is all of the storage.
  void access(const Actor &actor, Cell *cell, Range range, bool writes,
              Report report);

  /// Makes a log that is out of date anew, with one entry for all that it had.
  void refresh(Cell *cell);

  /// Whether ranges were lost where branches or loops made a new cell.
  bool hasMergedRanges = false;

private:
  /// Returns whether `next` plainly comes after all that it may conflict with.
  bool check(const Actor &actor, Cell *cell, const Access &next, bool writes,
             Report report);
  void checkList(const Actor &actor, AccessLog::List &list, const Access &next,
                 bool isOrdered, bool writes, Report report);
  void record(const Actor &actor, Cell *cell, Access next, bool writes,
              bool isLatest);

  Terms &terms;
  Timeline &timeline;
  State &state;
  Memory &memory;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_HAZARDS_H
