// A loop's body runs once, for any trip. Whatever changes from trip to trip
// starts as a Carried term or a Head, and induction later finds which of those
// are equal. What changes, and what may alias, is guessed as LoopFacts says.

#ifndef WEIR_SYMBOLIC_LOOPRUNNER_H
#define WEIR_SYMBOLIC_LOOPRUNNER_H

#include "Symbolic/Machine.h"

namespace weir::prover {

class LoopRunner {
public:
  LoopRunner(Machine &machine, const Machine::Loop &loop)
      : machine(machine), loop(loop), site(machine.site), terms(machine.terms),
        timeline(machine.timeline), state(machine.state),
        memory(machine.memory),
        facts(machine.loopGuesses.loops[machine.getOrigin()]),
        depth(machine.loops.size() + 1) {}

  Syms run(ArrayRef<Sym> initial);

private:
  struct Variable {
    Origin origin;
    /// Null for an argument of the loop.
    Slot *slot;
    Sym initial, head;
    /// For a view that changes: its fields at the entry and in this trip.
    std::unique_ptr<Memory::Fields> fields;
  };
  /// The contents of an outer cell, of which the body writes some ranges.
  struct Contents {
    CellRef cell;
    Term initial;
    SmallVector<Range, 1> ranges;
    /// For each range: in this trip, and after the loop.
    SmallVector<Term, 1> heads, exits;
  };
  struct CarriedAlias {
    size_t variable;
    /// Another variable, or else a cell from outside the loop.
    std::optional<size_t> other;
    CellRef cell;
    Alias alias;
  };
  /// A value at the point where the loop may end.
  struct Leaving {
    Sym sym;
    Origin origin;
    /// For a view of a cell that the loop made.
    std::unique_ptr<Memory::Fields> fields;
    SmallVector<std::pair<CellRef, Alias>, 1> outerAliases;
    SmallVector<std::pair<size_t, Alias>, 1> otherAliases;
  };

  /// The log of an outer cell, as it was before the loop.
  struct KeptLog {
    /// For a field that the loop changes: its value at the start of a trip, the
    /// share of earlier trips in that, and their share where the loop may end.
    struct Part {
      Field field;
      Time head, trips, atTest = nullptr;
    };
    CellRef cell;
    AccessLog before;
    SmallVector<Part, 2> parts;
  };

  bool isOuter(const Cell *cell) const { return cell->birth < start; }
  void learn(bool isNew) { machine.mustRetry |= isNew; }
  Origin getOrigin(uint64_t key) const {
    return deriveOrigin(site.context, reinterpret_cast<uintptr_t>(site.op),
                        key);
  }
  Term carry(Term initial) { return terms.carry(initial, depth); }
  Time carry(Time initial, bool isHost = false) {
    machine.noteFenceUse(initial);
    return timeline.createHead(scope, initial, isHost);
  }
  void recur(Term carried, Term next) {
    machine.summary.recurrences.push_back(
        {carried, terms.assume(next, goesOn), loop.hasTrips});
  }
  void recur(Time head, Time next) {
    machine.noteFenceUse(next);
    head->second = next;
  }
  Term atExit(Term value) { return terms.atExit(value, goesOn, depth); }
  Time atExit(Time time) { return timeline.createExit(scope, time); }
  Term getWindow(Term content, Range range) {
    return terms.window(terms.read(content, range), range.length);
  }

  Term getPoison(const Sym &sym) {
    return sym.poison ? sym.poison : terms.truth(false);
  }

  // What all stages share (Loops.cpp).
  /// No loop undoes a failed assert, which a carried value alone does not show.
  void keepPassed(Term hadPassed);
  /// Canonicalization too drops what the enclosing branches decide.
  Term dropDecided(Term condition);
  Term assemble(const Contents &one, ArrayRef<Term> parts);
  SmallVector<Term, 1> takeApart(const Contents &one);
  void assign(Slot *slot, Sym value);

  // The start of any trip (LoopEntry.cpp).
  void findVariables(ArrayRef<Sym> initial);
  bool isCarried(size_t field) const;
  void makeViewHead(Variable &variable);
  void carryAliases();
  void enterTrip();

  // The end of the trip (LoopStep.cpp).
  void closeView(Variable &variable, const Ref &next);
  /// Checks that each way in which two next values may alias was expected.
  void closeAliases(ArrayRef<Sym> next);
  void closeTrip(Syms &next);
  /// Later trips cannot name the callees of this one, so what the trip blocks
  /// on is compared at its end.
  void keepWaitsOfTrip(Term isRunning);
  void checkAssigned(Slot *slot);

  // The way out (LoopExit.cpp).
  void rememberExit(ArrayRef<Sym> passed);
  /// Once its trip is over, nothing would check the interval of such a slice.
  void refuseSharedSlice(const Ref &ref);
  void leaveView(Leaving &one);
  Syms leaveLoop(size_t resultCount);

  // The accesses from before the loop (LoopLogs.cpp).
  void saveLogs();
  void enterLogs();
  Time getTripAccesses(const KeptLog &log, const KeptLog::Part &part);
  void rememberLogs();
  void closeLogs();
  void leaveLogs();

  Machine &machine;
  const Machine::Loop &loop;
  const Machine::Site site;
  Terms &terms;
  Timeline &timeline;
  State &state;
  Memory &memory;
  LoopFacts &facts;
  const unsigned depth;
  /// What was made inside the loop has a higher number than these.
  const size_t firstTerm = terms.getAll().size();
  unsigned start = 0;
  LoopScope *scope = nullptr;
  Term goesOn = nullptr;

  std::vector<Variable> variables;
  std::vector<Contents> contents;
  DenseSet<Slot *> carriedSlots;
  std::vector<KeptLog> keptLogs;
  std::vector<CarriedAlias> aliases;
  /// The results, then the values of the assigned slots.
  std::vector<Leaving> leaving;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_LOOPRUNNER_H
