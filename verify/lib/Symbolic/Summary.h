// What symbolic execution finds out about one function. It is the same for
// either program: only Refinement/ treats the two differently.

#ifndef WEIR_SYMBOLIC_SUMMARY_H
#define WEIR_SYMBOLIC_SUMMARY_H

#include "Symbolic/Claim.h"
#include "Symbolic/PureCallee.h"
#include "Symbolic/Timeline.h"

namespace weir::prover {

/// `holds` must be true wherever `reach` is.
struct Obligation {
  Claim claim;
  Term reach, holds;
  SmallVector<Operation *, 2> ops;
  /// Tells which obligation of the other program is its counterpart.
  Term site = nullptr;
  /// What it is about, for the message.
  std::string subject;
  /// The runtime sees to it, so it is only ever assumed.
  bool isGiven = false;
  /// For a race: the fingerprints of its two accesses.
  std::array<Term, 2> accesses = {};
};

/// An access, and the birth of the cell that it goes through.
struct Touch {
  Term fingerprint;
  bool writes;
  unsigned cell;
};

/// Something that the caller, or a later call, can see.
struct Observable {
  Claim claim;
  std::string name;
  Term value;
  /// For storage that is lent: its bytes at the entry.
  Term initial = nullptr;
  /// For such storage: whether it is still only borrowed.
  Term isBorrowed = nullptr;
  /// Whether it counts even where an assert fails.
  bool outlastsFailure = false;
  /// For who may hold the storage of a global: that global itself.
  Term self = nullptr;
};

/// The devices that work may run on. None stands for any.
using Devices = SmallVector<Attribute, 2>;

struct Work {
  enum Form : uint8_t {
    Kernel,
    Fill,
    Copy,
    /// Not work: a copy of what an op reads may be made on that op's device.
    Operand,
    /// Not work: where storage is allocated, and the ends of a transfer.
    Allocation,
    TransferSource,
    TransferTarget,
    /// Not work: where the storage that the caller lent is written.
    LentWrite,
    /// It changes no byte that the machine sees, and yet must be kept.
    Effect,
  };
  Form form;
  bool isUnused;
  Operation *op;
  /// What it computes.
  Term fingerprint, reach;
  Devices devices;
};

/// One of the writes that make the bytes of some storage.
struct Piece {
  Term fingerprint, guard;
  Range range;
  /// Null if no timepoint can stand for it.
  Time done;
  bool isByHost;

  bool isInLoop() const { return guard->level > 0; }
};

/// An access to storage that the caller or a callee has handed over.
struct OutsideAccess {
  Operation *op;
  Term storage, fingerprint;
  Range range;
  /// Where it happens, and where the asserts before it have passed.
  Term guard, passed;
  /// What it is declared to wait for, and what it comes after in fact.
  Time declared, actual;
  bool writes, isUnused, isHandover, isBorrowedArgument;
  /// For a write that a timepoint can stand for: when it is done.
  Time done = nullptr;
  bool isByHost = false, isScheduled = false;

  /// As in Handover.
  SmallVector<Time, 0> loopCalls;
};

/// A point at which storage and moments go to the outside: a call, or the end.
struct Handover {
  /// A timepoint or fence by which the outside can tell that work is done.
  struct Observer {
    Term key;
    std::string name;
    Time time;
    /// The outside has had it all along, and need not wait for the handover.
    bool isEarly = false;

    /// `@g__timepoint` speaks of `@g` alone.
    bool speaksOf(StringRef item) const {
      StringRef stem = name;
      return !stem.starts_with("@") || !stem.consume_back("__timepoint") ||
             stem == item;
    }
  };
  struct Item {
    std::string name;
    /// When its scheduled writes are done, and its unscheduled ones.
    Time written, promised;
    /// As in Ref.
    Time after, due;
    /// It is due only once all observers are reached.
    bool isLent;
    /// When the writes to storage that may overlap it are done.
    Time overlapping = nullptr;
    /// For an argument or a global: when its scheduled accesses are done.
    Time accessed = nullptr;
    /// For an argument: when its unscheduled reads are done.
    Time promisedReads = nullptr;
    bool isArgument = false;
    /// As in Ref.
    bool isUnawaited = false;
    /// For other storage than lent: its cell's birth and its range there, and
    /// then the writes that made its bytes, as WriteHistory finds them.
    unsigned birth = 0;
    Range range;
    SmallVector<Piece, 0> pieces;
    /// For lent storage: where it is freed, and has no bytes left to wait for.
    Term isFreed = nullptr;

    /// For lent storage: what both programs call it.
    Term lentKey = nullptr;

    /// For an unscheduled copy of a barrier's result: that barrier.
    Time sourceBarrier = nullptr;
  };

  Operation *op;
  Term site, reach;
  Time declared, actual;
  SmallVector<Observer, 0> observers;
  SmallVector<Item, 0> items;
  /// For each of `loopCallEnds`: any one of its runs so far, the same one in
  /// both programs.
  SmallVector<Time, 0> loopCalls;
  /// The storage that the outside may see without being given it, as
  /// OutsideAccess names it, and when its scheduled writes are done.
  SmallVector<std::pair<Term, Time>, 0> hidden;
  /// For a call: when the writes are done to those that it may read.
  Time hiddenWrites = nullptr;
  /// When the collectives and the calls without outputs are done.
  Time effects = nullptr;
  /// How many outside accesses come before it.
  size_t accessCount = 0;

  /// For the end of a trip, or a failing assert: nobody can act on it.
  bool mayWaitLonger = false;
};

/// A loop that may not end.
struct OpenLoop {
  Term condition, reach;
  Operation *op;
  unsigned depth;
  /// If a failure can end it too: whether none has by the end of a trip.
  Term survives;
};

struct InPlaceWrite {
  Operation *op;
  Term fingerprint;
  bool isUnused;
};

/// Where two views have bytes in common, and how far apart they then start.
struct Overlap {
  Term shares, distance;
};

/// By the two names: how a mutable global shares bytes with something else.
using Sharing = std::map<std::pair<std::string, std::string>, Overlap>;

struct Summary {
  explicit Summary(Terms &terms) : timeline(terms, recurrences) {}

  std::vector<Recurrence> recurrences;
  Timeline timeline;
  Operation *exit = nullptr;
  /// Whether all asserts pass.
  Term passed = nullptr;
  /// Where a fence of the outside is signalled before any fails.
  Term hasSignalled = nullptr;

  std::vector<Obligation> obligations;
  /// How many of them are of initializers, which run whether or not the
  /// function does.
  size_t startUpObligations = 0;

  std::vector<Observable> observables;
  Sharing sharing;
  std::vector<Work> work;
  std::vector<OutsideAccess> outsideAccesses;
  std::vector<Handover> handovers;
  std::vector<OpenLoop> openLoops;
  /// Those of scf.for, which always end.
  std::vector<OpenLoop> countedLoops;
  /// The ends of the asynchronous calls in loops.
  std::vector<Time> loopCallEnds;

  std::vector<Touch> touches;
  std::vector<InPlaceWrite> writes;
  /// What used ops have read and what kept writes have written, and where.
  std::vector<std::pair<Term, Term>> reads;

  /// When loops are unrolled: that each ends within the bound.
  std::vector<Term> bounds;
  /// Scalar arguments by position and scalar globals by `@name`.
  std::vector<std::pair<std::string, Term>> inputs;

  /// An op that reads overwritten bytes through the value from before the
  /// write.
  Operation *staleRead = nullptr;
  /// Whether a write is tied to a value from before another write.
  bool hasStaleWrite = false;
  /// The barriers on unscheduled work that may depend on either, with
  /// their bytes.
  std::vector<std::pair<Operation *, Term>> staleBarriers;
  /// An access that only a plain await orders, and that await.
  std::array<Operation *, 2> looseOrder = {};
  std::set<StringRef> approximations;
  bool hasLoops = false;
  std::optional<PureCallee> asCallee;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_SUMMARY_H
