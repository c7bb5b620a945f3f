// An upper bound on the transient bytes that are live on one device, over all
// inputs and interleavings. docs/memory.md says what counts.

#ifndef WEIR_MEMORY_PEAK_H
#define WEIR_MEMORY_PEAK_H

#include "Support/MLIR.h"

namespace weir::memory {

/// Why there is no bound.
struct Obstacle {
  Location location;
  std::string reason;
  /// Whether more waits may remove it.
  bool isForLackOfWaits = false;
};

struct Peak {
  bool isWithin(uint64_t cap) const { return !obstacle && bytes <= cap; }
  bool isBelow(const Peak &other) const {
    return !obstacle && (other.obstacle || bytes < other.bytes);
  }

  uint64_t bytes = 0;
  /// The fullest device. Null where no storage names one.
  Attribute device;
  std::optional<Obstacle> obstacle;
};

/// A part of a peak.
struct Share {
  uint64_t bytes;
  Operation *maker;
  /// It stands for all that some earlier, unordered work may still hold.
  bool isOfEarlierWork = false;
};

/// Keeps what it learns of the module's symbols, so none may be added or
/// removed while it lives. Function bodies may change.
class PeakAnalysis {
public:
  /// Without `entersCallees`, a call makes no storage and leaves no work.
  explicit PeakAnalysis(bool entersCallees = true)
      : entersCallees(entersCallees) {}

  Peak measure(FunctionOpInterface function);
  /// What makes up `peak`, which `measure` has given. The largest come first.
  std::vector<Share> listLive(FunctionOpInterface function, const Peak &peak);

  /// The function with a body that `op` calls. Null if there is none.
  FunctionOpInterface findCallee(Operation *op);
  /// Whether `op` may run a function of the module other than by a direct call.
  bool mayCallUnseen(Operation *op);
  /// Those of `functions` that a run can start with: all but the private ones
  /// that another entry leads to.
  SmallVector<FunctionOpInterface>
  findEntries(ArrayRef<FunctionOpInterface> functions);

  /// The global of transient type that `op` loads or stores. Null if none.
  Operation *findGlobal(Operation *op);

  /// What a function and its callees have.
  struct Inventory {
    SetVector<Attribute> devices;
    /// The globals that they store transients in, each with a number.
    DenseMap<Operation *, unsigned> globals;
    size_t ops = 0;
  };

private:
  Inventory takeInventory(FunctionOpInterface function);

  bool entersCallees;
  SymbolTableCollection symbols;
};

/// As in "4096 transient bytes on @gpu".
std::string describe(const Peak &peak);
std::string describe(const Share &share);

} // namespace weir::memory

#endif // WEIR_MEMORY_PEAK_H
