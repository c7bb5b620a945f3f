// Tells which dumps of a log come before IREE's copy-on-write pass. Until that
// pass a tied result is a new value; from then on it is a write in place.

#ifndef WEIR_PIPELINE_STAGES_H
#define WEIR_PIPELINE_STAGES_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// The point in a pipeline at which a dump was printed.
struct DumpPoint {
  bool isBefore;
  /// As the banner names it.
  std::string pass;
  /// The function that the pass ran on. Empty for a module.
  std::string function;
};

/// The ties at each of `points`, which are in the order of the log. A general
/// pass such as `cse` is placed by the Stream passes around it. Ties are
/// references wherever those do not show otherwise.
std::vector<Ties> findTies(ArrayRef<DumpPoint> points);

} // namespace weir

#endif // WEIR_PIPELINE_STAGES_H
