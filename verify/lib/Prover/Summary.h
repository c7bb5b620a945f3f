// What symbolic execution finds out about one function.

#ifndef WEIR_PROVER_SUMMARY_H
#define WEIR_PROVER_SUMMARY_H

#include "Prover/Term.h"
#include "weir/Verify.h"

namespace weir::prover {

/// Something that must come out the same in both programs.
struct Observable {
  StringRef kind;
  std::string name;
  Term value;
  Operation *op;
};

/// A condition that must hold wherever `path` does, unless the input breaks it
/// in the same way. Those that plainly hold are not recorded.
struct Duty {
  StringRef kind;
  /// With `name`, says which duty of the other program is the same.
  Term site;
  std::string name;
  Term path, holds;
  std::string message;
  SmallVector<Operation *, 2> ops;
  /// The input's own failure to meet it is worth a note.
  bool isFaultOfInput = false;
  /// For a cycle: the ops on it.
  std::vector<FaultStep> steps;
};

/// One op of device work.
struct WorkRecord {
  Operation *op;
  /// What it computes.
  Term fingerprint;
  /// Where it runs, and for a transfer where else it might. Null for anywhere.
  Attribute device, otherDevice;
  /// How many asserts come before it in the order of the text.
  unsigned assertsBefore;
  /// The position of the last of those that can run before it.
  std::optional<unsigned> lastAssert;
  /// Whether it writes in place.
  bool writes;
  bool isUnused = false;
  Term path = nullptr;
};

struct Recurrence {
  Term carried;
  /// Its value in the next trip.
  Term next;
  /// The condition under which its loop has a trip, if that is known.
  Term hasTrips;
};

/// A loop that may not end.
struct OpenLoop {
  Term condition, path;
  Operation *op;
};

/// An in-place write of the input that may be left out, as nothing uses it.
struct OptionalWrite {
  Term isKept, fingerprint;
  /// What it writes.
  Term source;
};

struct Summary {
  std::vector<Observable> observables;
  std::vector<Duty> duties;
  std::vector<WorkRecord> work;
  std::vector<Recurrence> recurrences;
  std::vector<OpenLoop> openLoops;
  std::vector<OptionalWrite> optionalWrites;
  /// The bytes that ops look at, unless nothing comes of those ops.
  std::vector<Term> reads;
  /// The trace of host effects just after each assert.
  std::vector<Term> asserts;
  /// What the input promises: sizes agree, accesses are in range. In a loop,
  /// only the ranges that are the same in each trip.
  SetVector<Term> preconditions;
  /// When loops are unrolled: that each ends within the bound.
  std::vector<Term> bounds;
  /// The outside timepoints and fences that it waits for.
  llvm::StringMap<Operation *> outsideWaits;
  /// Scalar arguments by position and scalar globals by `@name`.
  std::vector<std::pair<std::string, Term>> inputs;
  /// An op that reads overwritten bytes through the value from before the
  /// write.
  Operation *staleRead = nullptr;
  bool hasLoops = false;
};

} // namespace weir::prover

#endif // WEIR_PROVER_SUMMARY_H
