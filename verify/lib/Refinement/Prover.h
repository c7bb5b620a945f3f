// Refinement: on every input for which BEFORE is defined, AFTER is defined and
// looks the same from outside. What the prover cannot prove, it only suspects.

#ifndef WEIR_REFINEMENT_PROVER_H
#define WEIR_REFINEMENT_PROVER_H

#include "Refinement/Pairing.h"
#include "Solver/Solver.h"
#include "Symbolic/Claim.h"
#include "weir/Verify.h"

namespace weir::prover {

/// An obligation that is not discharged.
struct Suspicion {
  Claim claim;
  Fault fault;
  /// Values that may show it: scalar arguments by position, globals by `@name`.
  std::vector<std::pair<std::string, uint64_t>> inputs;
  bool hasTimedOut = false;
};

struct Proof {
  bool hasTimedOut() const {
    return llvm::any_of(suspicions, std::mem_fn(&Suspicion::hasTimedOut));
  }

  /// Set only once each obligation is discharged, or is among `inputFaults`.
  bool isComplete = false;
  /// Why the obligations could not be stated.
  std::string obstacle;
  std::vector<Suspicion> suspicions;
  /// The faults of BEFORE that excuse the same ones in AFTER. They do so only
  /// once the simulator has shown them.
  std::vector<Suspicion> inputFaults;
  std::vector<std::string> notes, approximations;
  InputState input = InputState::Faultless;
  bool hasLoops = false;
  /// Whether it leaves out runs with more trips than were unrolled.
  bool isBounded = false;
  /// Whether it would have gone another way without Strategy::usesIntervals.
  bool restsOnIntervals = false;
  /// Set if that is what the function is, once it is proved.
  std::optional<PureCallee> asCallee;
  /// The writes of BEFORE that nothing uses, and that AFTER seems to lack.
  DenseSet<Operation *> missingWrites;
};

struct Strategy {
  /// Whether Z3 may take long, and may find ranges apart and carried values
  /// equal where their form does not say so.
  bool isThorough = false;
  /// If set, loops are unrolled so many trips beyond the certain ones.
  std::optional<unsigned> unroll;
  /// Writes of BEFORE that AFTER is taken to leave out.
  DenseSet<Operation *> droppedWrites;
  /// Whether integers are folded on what BEFORE requires of them. That can also
  /// set apart two copies of one value that lie on either side of an assert.
  bool usesIntervals = false;
  /// Whether the accesses from before a loop stay apart inside it. A race of
  /// BEFORE with one of them can then excuse AFTER's, but each access in the
  /// loop has more to follow.
  bool keepsLogs = false;
};

Proof prove(const Pairing &pairing, const VerifyOptions &options,
            Solver &solver, const Strategy &strategy = {});

/// `fault` and its ops, on one line.
std::string describeFault(const Fault &fault);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_PROVER_H
