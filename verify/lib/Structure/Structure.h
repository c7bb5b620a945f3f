// The checks that need no model of what ops compute. They use only MLIR's
// generic view of the IR, so they are safe on IR that fails verification.

#ifndef WEIR_STRUCTURE_STRUCTURE_H
#define WEIR_STRUCTURE_STRUCTURE_H

#include "Solver/Solver.h"
#include "weir/Verify.h"

namespace weir {

/// What a check gives: its faults, or failure if the solver ran out of time.
using Faults = FailureOr<std::vector<Fault>>;

/// `from` must come before `to`.
struct Precedence {
  unsigned from, to;
};

/// Asks Z3 whether `nodeCount` nodes have ranks that respect all `edges`.
/// Returns the positions of the edges of a cycle, in order; none if they do.
FailureOr<SmallVector<unsigned>> findCycle(Solver &solver, unsigned nodeCount,
                                           ArrayRef<Precedence> edges);

/// Looks for ops that depend on themselves through results and captures.
Faults checkValueCycles(Solver &solver, Operation *function);

/// Looks for a path to a use that avoids its definition.
Faults checkDominance(Solver &solver, Operation *function);

/// Looks for device work outside an execute region. Needs valid IR.
std::vector<Fault> checkScheduled(Operation *function);

/// The name of `op`, with its callee if it has one.
std::string describe(Operation *op);

inline FaultStep makeStep(Operation *op, const Twine &text = "") {
  return {op->getLoc(), (describe(op) + text).str()};
}

} // namespace weir

#endif // WEIR_STRUCTURE_STRUCTURE_H
