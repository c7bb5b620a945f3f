// Tries to prove that two functions do the same: `race`, `value`, `effect`,
// `placement`, and `cycle` among waits. What it cannot prove it only suspects.

#ifndef WEIR_PROVER_PROVER_H
#define WEIR_PROVER_PROVER_H

#include "Prover/Setting.h"
#include "Solver/Solver.h"

namespace weir::prover {

struct Suspicion {
  Fault fault;
  /// Values that may show it: scalar arguments by position, globals by `@name`.
  std::vector<std::pair<std::string, uint64_t>> inputs;
};

struct Proof {
  /// Why nothing can be said. If empty and there are no suspicions, it holds.
  std::string obstacle;
  std::vector<Suspicion> suspicions;
  std::vector<std::string> notes;
  /// Why values cannot be judged, though the other properties can.
  std::string valueObstacle;
  bool hasLoops = false;
};

/// How loops are handled.
enum class Method : uint8_t {
  /// By induction, on carried values whose terms are the same.
  ByForm,
  /// By induction, with Z3 finding more of them equal.
  BySolver,
  /// Only for runs whose loops end within some trips, beyond the certain ones.
  Unrolled,
};

Proof prove(FunctionOpInterface before, FunctionOpInterface after,
            Bodies &bodies, Solver &solver, Method method, unsigned trips = 0);

/// `file:line:column`.
std::string toString(Location location);

} // namespace weir::prover

#endif // WEIR_PROVER_PROVER_H
