// A slower search for an order, which loses nothing at the branches in and
// after a loop. So two programs that are ordered alike get conditions that
// induction finds equal, even where those vary from trip to trip.
//
// It asks whether a set of moments covers another, and takes the latest of them
// apart until only events are left.

#ifndef WEIR_SYMBOLIC_ORDERBYCASES_H
#define WEIR_SYMBOLIC_ORDERBYCASES_H

#include "Symbolic/Summary.h"

namespace weir::prover {

class OrderByCases {
public:
  /// Where the search gives up, it takes `inDoubt` for the answer.
  OrderByCases(Terms &terms, Summary &summary, bool inDoubt)
      : terms(terms), summary(summary), inDoubt(inDoubt),
        linksForward(summary.timeline.linksForward()) {}

  Term covers(Time later, Time earlier);

private:
  /// In the order of their ids.
  using Times = std::vector<Time>;

  Term search(Times later, Time earlier);
  Term takeApart(const Times &later, Time earlier);
  Term crossLoop(Time portal, const Times &later, Time earlier);

  Terms &terms;
  Summary &summary;
  const bool inDoubt;
  /// Whether a moment of the run links to a later one, which would lead past
  /// the sets that are kept here.
  const bool linksForward;

  std::map<std::pair<Times, Time>, Term> answers;
  unsigned depth = 0;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_ORDERBYCASES_H
