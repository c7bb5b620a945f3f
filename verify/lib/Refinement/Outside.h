// BEFORE is the only record of what the function and its caller have agreed on:
// which fence guards which storage. So whatever BEFORE is declared to do after
// a moment of the outside, AFTER must too, and whatever BEFORE has ready by a
// signal, AFTER must have. What BEFORE may promise is overestimated, and what
// AFTER keeps is underestimated.

#ifndef WEIR_REFINEMENT_OUTSIDE_H
#define WEIR_REFINEMENT_OUTSIDE_H

#include "Refinement/Relation.h"
#include "Refinement/TwinMoments.h"
#include "Symbolic/OrderByCases.h"

namespace weir::prover {

/// Restates a moment of one program, in the other, as the outside moments that
/// it comes after.
class OutsideWaits {
public:
  OutsideWaits(const Induction &classes, Timeline &from, Timeline &to,
               bool isDeclared);

  Time get(Time time);

private:
  std::array<Time, 2> getLinks(Time time) const;
  Time restate(Time time);

  Timeline &from, &to;
  bool isDeclared;
  MapVector<Time, Time> twins;
  DenseMap<Time, Time> known;
};

/// The two timelines, side by side.
class Outside {
public:
  explicit Outside(Relation &relation);

  /// That AFTER meets `actual` wherever BEFORE may meet `wanted`. With
  /// `isDeclared`, only BEFORE's timepoints and fences count.
  Term keeps(Deadline wanted, Deadline actual, bool isDeclared = false);

  /// That `time` waits for each call of a past trip that `declared` waits for.
  /// The lists are those of Handover::loopCalls.
  Term keepsLoopCalls(Time declared, ArrayRef<Time> oldCalls, Time time,
                      ArrayRef<Time> calls);
  /// Where either program has finished some storage by its moment, so that it
  /// is compared as a whole.
  Term isFinished(const Handover::Item &old, const Handover::Item &item,
                  Time oldTime, Time time);
  /// For a moment that may come after only some of the writes to one storage:
  /// that AFTER makes the same writes in the same order, each as early.
  Term keepsPieces(ArrayRef<Piece> wanted, ArrayRef<Piece> actual, Time oldTime,
                   Time time);

  Relation &relation;
  Terms &terms;
  const Induction &classes;
  Timeline &before, &after;
  OutsideWaits oldWaits, newWaits;
  /// The lent storage that BEFORE gives to device work outside regions, which
  /// does not say when that ends.
  DenseSet<Term> usedUnscheduled;

private:
  /// The events that `time` of BEFORE is declared to wait for in trips that are
  /// over.
  const DenseSet<Time> &getEventsOfPastTrips(Time time);

  OrderByCases oldCases, newCases;
  /// The positions of AFTER's calls in loops, by what both programs call them.
  DenseMap<Term, SmallVector<size_t, 1>> newLoopCalls;
  std::optional<Time> lastAsked;
  DenseSet<Time> pastEvents;
};

/// What a signal comes after. The next signal may cover that, but not this one.
Time getStart(Timeline &timeline, Time time);

/// That the storage of a handover is ready as early as it was. `twins` has the
/// moment of AFTER for each observer of BEFORE.
void relateReadiness(Outside &outside, const Handover &wanted,
                     const Handover &actual, Term reach, ArrayRef<Time> twins);
/// That an access to the caller's storage comes no sooner than it did: after
/// the waits, and after the asserts that keep it from writing.
void relateOutsideAccesses(Outside &outside);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_OUTSIDE_H
