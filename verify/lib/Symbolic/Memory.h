// The contents of storage, and which storage is which.
//
// Each view names one Cell. A select, a branch or a loop makes a new cell, with
// the conditions under which it is the same storage as older ones. Every cell
// holds its own copy of the contents, and a write updates all the copies under
// those conditions. Reads therefore never depend on aliasing, and no term
// mentions where a program put its storage, which differs between the two.
//
// Globals may overlap each other and the arguments, at unknown distances. Such
// storage is in a pool, one for each lifetime. A write anywhere in a pool makes
// the other members' contents an unknown function of that write.

#ifndef WEIR_SYMBOLIC_MEMORY_H
#define WEIR_SYMBOLIC_MEMORY_H

#include "Symbolic/WriteHistory.h"

namespace weir::prover {

struct Pool {
  /// The writes through globals, in order, and the others, in no order.
  Slot *globalWrites, *otherWrites;
  /// These only log the accesses of either kind.
  CellRef viaGlobals, viaOthers;
};

class Memory {
public:
  Memory(Terms &terms, Timeline &timeline, State &state)
      : history(terms), terms(terms), timeline(timeline), state(state) {}

  /// Storage of the function's own.
  Ref create(Origin origin, Term size, Term content, unsigned pool = 0);
  void addPool(unsigned lifetime);
  Pool *getPool(const Cell *cell);
  /// From now on, and where `condition` holds, globals may overlap `cell`.
  void expose(Cell *cell, Term condition, Term address);

  /// With the writes of its pool taken into account.
  Term getContent(Cell *cell);
  void setContent(Cell *cell, Term content);
  Term read(Cell *cell, Range range) {
    return terms.read(getContent(cell), range);
  }
  void write(Cell *cell, Range range, Term source);
  /// Stands for a write, among others whose order does not matter.
  Term nameWrite(Cell *cell, Range range, Term source);

  /// Visits `cell` and each cell that may be the same storage.
  void forEachAlias(Cell *cell, function_ref<void(Cell *, Alias)> visit);
  /// Assigns a field of the storage, through whichever cell it is seen.
  void assignShared(Cell *cell, Field field, Term value);
  /// How the view `a` lies in the view `b`.
  Alias relate(const Ref &a, const Ref &b);
  void setAlias(Cell *a, Cell *b, Alias alias);
  Ref getWhole(Cell *cell) { return {cell, terms.index(0), cell->size}; }
  /// Whether two views have a byte in common, or may have in a pool.
  Term overlap(const Ref &a, const Ref &b);

  /// When the scheduled writes to the bytes of `ref` are done.
  Time getWritten(const Ref &ref);

  /// Where `ref` starts in its home.
  Term getHomeOffset(const Ref &ref);

  /// The fields of a cell that would hold just what `ref` views.
  using Fields = std::array<Sym, kFieldCount>;
  Fields describe(const Ref &ref);
  /// Such a cell, with no aliases yet. `like` says what it may come from.
  Ref createView(Origin origin, const Fields &fields, Term size,
                 ArrayRef<Cell *> like);

  /// `a` where `condition` holds, and otherwise `b`.
  Sym merge(Term condition, const Sym &a, const Sym &b, Origin origin);

  /// Why what has happened has no model. Empty if it has.
  StringRef obstacle;
  WriteHistory history;

private:
  Term getPoolWrites(Cell *cell);
  Ref mergeViews(Term condition, const Ref &a, const Ref &b, Origin origin);

  Terms &terms;
  Timeline &timeline;
  State &state;
  llvm::SmallMapVector<unsigned, Pool, 2> pools;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_MEMORY_H
