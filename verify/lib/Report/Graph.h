// Draws schedules for Graphviz.

#ifndef WEIR_REPORT_GRAPH_H
#define WEIR_REPORT_GRAPH_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// Collects functions into one drawing: a box for each execute region, grouped
/// by device, with the host ops that wait for them. Faults are red.
class ScheduleGraph {
public:
  void add(Operation *function, const FunctionReport &report);

  /// Writes DOT, or has `dot` make the format that the extension names.
  llvm::Error write(StringRef path) const;

private:
  std::string body;
  unsigned nodeCount = 0;
};

} // namespace weir

#endif // WEIR_REPORT_GRAPH_H
