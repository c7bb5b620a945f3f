// Hands questions about terms to Z3.

#ifndef WEIR_PROVER_QUERY_H
#define WEIR_PROVER_QUERY_H

#include "Prover/Term.h"
#include "Solver/Solver.h"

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

} // namespace weir::prover

#endif // WEIR_PROVER_QUERY_H
