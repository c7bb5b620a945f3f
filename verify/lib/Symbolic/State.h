// The values of a symbolic run, and the slots that hold those which change.

#ifndef WEIR_SYMBOLIC_STATE_H
#define WEIR_SYMBOLIC_STATE_H

#include "Symbolic/Timeline.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace weir::prover {

struct Cell;
struct Slab;
class State;
/// A cell goes once no value refers to it, which keeps alias lists short.
using CellRef = llvm::IntrusiveRefCntPtr<Cell>;

/// Names a slot, a cell or a loop in a way that is the same in each attempt.
using Origin = uint64_t;

inline Origin deriveOrigin(Origin origin, uint64_t key, uint64_t index = 0) {
  // The top values are reserved by DenseMap.
  return static_cast<size_t>(llvm::hash_combine(origin, key, index)) >> 1;
}

/// A view of storage.
struct Ref {
  CellRef cell;
  Term offset = nullptr, size = nullptr;
  /// The shape and element type of a buffer view.
  Term shape = nullptr;
  /// What this value has been awaited on.
  Time after = nullptr;
  /// For the result of a timepoint barrier: when it is due.
  Time due = nullptr;
  /// The writes before this serial number are ones that the value has seen.
  unsigned version = 0;
  /// Whether it surely comes straight from an execute region.
  bool isUnawaited = false;

  Range getRange() const { return {offset, size}; }
};

/// The value of an SSA value or a slot: a term, a view, or else a moment.
struct Sym {
  Term term = nullptr;
  /// For a scalar of the program: where it is poison. Null for nowhere.
  Term poison = nullptr;
  Time time = nullptr;
  Ref ref;

  Sym() = default;
  Sym(Term term, Term poison = nullptr) : term(term), poison(poison) {}
  Sym(Time time) : time(time) {}
  Sym(Ref ref) : ref(std::move(ref)) {}
};

using Syms = SmallVector<Sym, 4>;

/// Something that can be assigned.
struct Slot {
  Sym value;
  /// Its own, or else that of its cell.
  Origin origin = 0;
  /// The serial number at its creation.
  unsigned birth = 0;
  Cell *owner = nullptr;
};

/// What is known of storage, and may change.
enum Field : uint8_t {
  kContent,
  /// The writes of its pool that the content takes into account.
  kSeenWrites,
  /// Whether globals may overlap it, and whether it came from a global.
  kIsExposed,
  kIsGlobal,
  kAddress,
  /// Whether a callee has handed it over.
  kIsForeign,
  kIsBorrowed,
  kIsConstant,
  kIsFreed,
  kOwners,
  /// The mutable global that held it at the entry or at an event, or else 0.
  /// Some global may hold it still, whatever has been stored since.
  kHolder,
  /// For an argument that the caller gave away, and for the copies that update
  /// it: one more than its position among the lent storage, and where they lie
  /// in it.
  kHome,
  kHomeOffset,

  /// The moments at which its scheduled writes, and all its scheduled accesses,
  /// are done.
  kWritten,
  kAccessed,
  /// Stands for its unscheduled writes, which only a barrier covers.
  kPromised,
  /// The same for its unscheduled reads, if it is an argument.
  kPromisedReads,
  kFieldCount,
};

/// Position `p` of one cell is position `p + distance` of another, where
/// `condition` holds.
struct Alias {
  Term condition, distance;
};

/// An access that a timepoint stands for.
struct Access {
  Time time;
  Operation *op;
  /// With no length, all of the storage.
  Range range;
  Term guard;
  /// Zero for an entry that sums up earlier ones.
  unsigned serial = 0;
  /// In the log of a pool: the cell that was accessed.
  unsigned source = 0;
  Term fingerprint = nullptr, address = nullptr;
};

/// Refines kWritten and kAccessed by range, for as long as `scope` is open.
struct AccessLog {
  struct List {
    SmallVector<Access, 0> accesses;
    /// Bounds on the bytes of the accesses in the wave that began at `wave`.
    unsigned wave = 0;
    uint64_t low = 0, high = 0;
  };
  List writes, reads;
  /// Zero if the lists are out of date.
  unsigned scope = 0;
};

struct Cell : llvm::RefCountedBase<Cell> {
  Cell(State &state, Origin origin, Term size);
  ~Cell();

  Term get(Field field) const { return slots[field].value.term; }
  Time getTime(Field field) const { return slots[field].value.time; }

  State &state;
  Origin origin;
  unsigned birth;
  Term size;
  std::array<Slot, kFieldCount> slots;
  /// The cells that it may be the same storage as.
  llvm::SmallMapVector<Cell *, Alias, 2> aliases;
  AccessLog log;
  /// The lifetime within which it may overlap globals.
  unsigned pool = 0;
  /// For storage that the caller lends: what both programs call it.
  Term lentKey = nullptr;
  bool isArgument = false;
  /// Whether its bytes are a part of the program.
  bool isStatic = false;
  /// The event at which it becomes usable, if that is asynchronous.
  Time allocation = nullptr;

  /// For an unscheduled copy of a barrier's result: its promise, and that
  /// barrier.
  Time copyPromise = nullptr, sourceBarrier = nullptr;

  /// For packed storage, and for each slice of it.
  Slab *slab = nullptr;
  std::optional<unsigned> slice;
  /// It is a view that may be a slice.
  bool mayBeSlice = false;

  /// The latest tied writes, each with its serial number and its path.
  SmallVector<std::tuple<unsigned, Range, Term>, 0> history;
};

/// The slots, and the branch arms and loop bodies that are open.
class State {
public:
  explicit State(Terms &terms);

  Slot *createSlot(Origin origin, Sym value);
  /// With `field`, `origin` is that of a cell.
  Slot *findSlot(Origin origin, std::optional<Field> field) const;
  Cell *findCell(Origin origin) const { return cells.lookup(origin); }
  void assign(Slot *slot, Sym value);
  void assign(Cell *cell, Field field, Sym value) {
    assign(&cell->slots[field], std::move(value));
  }

  /// The condition of the branches and loops around the current point.
  Term getPath() const { return scopes.back().path; }
  /// `condition`, or a constant if the path decides it.
  Term decide(Term condition) const;
  unsigned nextSerial() { return ++serial; }

  struct Change {
    Sym value;
    CellRef owner;
  };
  /// The older slots that a scope assigned, with their last values.
  using Changes = MapVector<Slot *, Change>;
  void openScope(Term condition);
  /// Undoes the assignments of the scope, and returns them.
  Changes closeScope();
  /// The serial number at which the innermost scope was opened.
  unsigned getScope() const { return scopes.back().start; }
  bool isOpen(unsigned scope) const;
  /// Runs `body`, and says whether it assigned a slot that is older than that.
  bool isChangedBy(function_ref<void()> body);

private:
  friend struct Cell;
  struct Scope {
    Term path;
    unsigned start;
    /// Until the scope closes, these are the old values.
    Changes changes;
  };

  Terms &terms;
  // Cells remove themselves from this, so it outlives what holds them.
  DenseMap<Origin, Cell *> cells;
  DenseMap<Origin, Slot *> slots;
  std::deque<Slot> slotStore;
  std::deque<Scope> scopes;
  unsigned serial = 0, oldestAssigned = 0;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_STATE_H
