// Hands questions about terms to Z3.

#ifndef WEIR_SOLVER_QUERY_H
#define WEIR_SOLVER_QUERY_H

#include "Solver/Solver.h"
#include "Symbolic/Term.h"

namespace weir::prover {

struct QueryResult {
  z3::check_result result;
  /// If satisfiable: the values of those of the wanted inputs that matter.
  DenseMap<Term, uint64_t> values;
};

/// Whether all of `formulas` can be true.
///
/// Only a slice near them is encoded, and what lies beyond is left free. So
/// `unsat` is certain, while `sat` is a lead that must be replayed.
QueryResult solve(Solver &solver, StringRef topic, ArrayRef<Term> formulas,
                  ArrayRef<Term> wanted = {}, double share = 0.25);

/// Whether `formulas` cannot all be true even if the product of two unknowns is
/// any function of them. Sizes are such products, and Z3 is slow on those.
bool isRuledOutLinearly(Solver &solver, StringRef topic,
                        ArrayRef<Term> formulas, double share,
                        bool onlyIfNonlinear);

/// Whether `condition` holds by the rules of logic alone.
bool isTautology(Terms &terms, Term condition);

} // namespace weir::prover

#endif // WEIR_SOLVER_QUERY_H
