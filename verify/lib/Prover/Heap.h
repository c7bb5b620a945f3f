// The symbolic state: storage, variables, and the accesses still in flight.
//
// Each reference names one Cell. A select, a branch or a loop makes a new cell,
// with the conditions under which it is the same storage as older ones. Every
// cell holds its own copy of the contents, and a write updates all the copies
// under those conditions. Reads therefore never depend on aliasing, and no term
// mentions an address, which would differ between the two programs.

#ifndef WEIR_PROVER_HEAP_H
#define WEIR_PROVER_HEAP_H

#include "Prover/Summary.h"
#include "Prover/Timeline.h"

namespace weir::prover {

struct Cell;

/// A view of storage.
struct Ref {
  Cell *cell = nullptr;
  Term offset = nullptr, size = nullptr;
  /// The shape and element type of a buffer view.
  Term shape = nullptr;
  /// The writes before this serial number are ones that the value has seen.
  unsigned version = 0;
  /// It comes from a timepoint barrier, and so need not be ready when it
  /// leaves.
  bool isGuarded = false;
};

/// The value of an SSA value or a variable: one of the three is set, or none
/// for a timepoint that is already reached.
struct Sym {
  Term term = nullptr;
  Ref ref;
  Time time = nullptr;

  Sym() = default;
  Sym(Term term) : term(term) {}
  Sym(Ref ref) : ref(ref) {}
  Sym(Time time) : time(time) {}
};

/// Names a slot or a loop in a way that is the same in each attempt.
using Origin = uint64_t;

/// Something that can be assigned.
struct Slot {
  Sym value;
  Origin origin = 0;
  /// The serial number at its creation.
  unsigned birth = 0;
};

/// A range of bytes. With no length, all of the storage.
struct Range {
  Term offset = nullptr, length = nullptr;
  bool operator==(const Range &) const = default;
};

/// Who performs an access, and when.
struct Actor {
  Operation *op = nullptr;
  /// What the op computes, by which it is known in the other program.
  Term fingerprint = nullptr;
  /// When its region ends. Null on the host.
  Time time = nullptr;
  /// The wave that it is in, if any.
  Operation *wave = nullptr;
};

/// An access that may still be going on.
struct Pending {
  enum Mode : uint8_t {
    Read,
    Write,
    /// A write by the outside world.
    OutsideWrite,
    /// One that there may be, since the input blocks on a fence that names no
    /// storage.
    PossibleWrite,
    /// No access: the input says that the storage is due at this time.
    Due,
  };
  Mode mode;
  Actor actor;
  Range range;
  Term guard;
  unsigned serial = 0;

  bool isByOutside() const {
    return mode == OutsideWrite || mode == PossibleWrite;
  }
};

/// How storage can be shared with the outside.
struct Exposure {
  bool mayBeGlobal = false, mayBeOutside = false;
  bool operator==(const Exposure &) const = default;
  Exposure operator|(Exposure other) const {
    return {mayBeGlobal || other.mayBeGlobal,
            mayBeOutside || other.mayBeOutside};
  }
};

struct Cell : Slot {
  /// The cells that it may be, each with the condition.
  llvm::SmallMapVector<Cell *, Term, 2> aliases;
  SmallVector<Pending, 1> writes;
  SmallVector<Pending, 0> reads;
  /// Its size, where an op of the function has made it.
  Term extent = nullptr;
  Exposure exposure;
  /// Outside storage of different lifetimes is distinct.
  unsigned lifetime = 0;
  /// For storage from outside: a name that both programs share.
  std::string outsideName;
  /// The ranges written so far, each with its serial number and its path.
  SmallVector<std::tuple<unsigned, Range, Term>, 0> history;
  bool isAlive = true;

  Term getContent() const { return value.term; }
};

class Heap {
public:
  Heap(Terms &terms, Timeline &timeline, Summary &summary);

  Slot *createSlot(Origin origin, Sym value);
  Cell *createCell(Origin origin, Term content);
  Slot *findSlot(Origin origin) const { return slots.lookup(origin); }
  Cell *findCell(Origin origin) const;
  void assign(Slot *slot, Sym value);
  void expose(Cell *cell, Exposure exposure, unsigned lifetime);

  /// The condition under which two cells are the same storage.
  Term getAliasing(Cell *a, Cell *b) const;
  void setAliasing(Cell *a, Cell *b, Term condition);

  /// The bytes of `ref`, from `offset` on.
  Term getBytes(const Ref &ref, Term offset) const;
  /// Notes if `op` sees bytes through `ref` that were written after it was
  /// made.
  void noteStaleRead(const Ref &ref, Range range, Operation *op);
  /// Overwrites a range of `ref` with `source`, where `isKept` holds.
  void write(const Ref &ref, Range range, Term source, const Actor &actor,
             Term isKept);
  /// Checks that an access is ordered after those in flight, and adds it.
  void access(Cell *cell, Range range, Pending::Mode mode, const Actor &actor);
  void addPending(Cell *cell, Pending pending);
  /// Whether the writes to `ref` are done by `time`, or by the host's moment.
  Term isReadyAt(const Ref &ref, Time time, bool includeOutside,
                 Operation **culprit);
  /// Whether they are done by `time` alone. That needs `keepsFinishedWrites`
  /// from the point where the host let `time` go.
  Term isWrittenBefore(const Ref &ref, Time time, Operation **culprit);
  /// The moment at which the writes to `ref` so far are done.
  Time getReadyTime(const Ref &ref, Operation *op);

  /// The condition of the branches and loops around the current point.
  Term getPath() const { return scopes.back().path; }
  /// `condition`, or a constant if the path decides it.
  Term decide(Term condition) const;
  unsigned nextSerial() { return ++serial; }

  /// What a branch arm or a loop body did.
  struct Changes {
    /// The older slots that it assigned, with their last values.
    MapVector<Slot *, Sym> slots;
    /// The older cells on which it left accesses.
    SetVector<Cell *> touched;
    SmallVector<Cell *> born;
    Time host = nullptr;
    unsigned start = 0;
  };
  const Changes &getChanges() const { return scopes.back().changes; }
  void openScope(Term condition);
  /// Undoes the assignments of the scope, and returns them.
  Changes closeScope();
  void kill(ArrayRef<Cell *> cells);

  /// `a` where `condition` holds, and otherwise `b`.
  Sym merge(Term condition, const Sym &a, const Sym &b, Origin origin);

  /// Remembers the writes that the host has made or waited for, too.
  bool keepsFinishedWrites = false;

private:
  struct Scope {
    Term path;
    Timeline::Snapshot host;
    Changes changes;
  };

  Cell *mergeCells(Term condition, Cell *a, Cell *b, Origin origin);
  Term overlap(Range a, Range b);
  Term areWritesDone(const Ref &ref, bool includeOutside, Operation **culprit,
                     function_ref<Term(Time)> isCovered);
  void check(SmallVectorImpl<Pending> &list, const Pending &next);
  void forEachOverlapping(Cell *cell, function_ref<void(Cell *)> visit);

  Terms &terms;
  Timeline &timeline;
  Summary &summary;
  std::deque<Slot> slotStore;
  std::deque<Cell> cellStore;
  DenseMap<Origin, Slot *> slots;
  DenseMap<Origin, Cell *> cells;
  /// By lifetime: the cells that may be globals, and those that may be outside.
  DenseMap<unsigned, SmallVector<Cell *>> globalCells, outsideCells;
  std::vector<Scope> scopes;
  unsigned serial = 0;
};

} // namespace weir::prover

#endif // WEIR_PROVER_HEAP_H
