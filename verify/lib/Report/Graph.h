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
  /// With `isCutDown`, it shows only the ops near the faults.
  void add(Operation *function, const FunctionReport &report,
           bool isCutDown = false);

  /// Draws `before` too, if it is not null. Its ops that `after` lacks are
  /// blue.
  void addPair(Operation *before, Operation *after,
               const FunctionReport &report, bool isCutDown = false);

  std::string toDOT() const;
  /// Writes DOT, or has `dot` make the format that the extension names.
  llvm::Error write(StringRef path) const;

private:
  /// `title` follows the function's name.
  void draw(Operation *function, const FunctionReport &report, bool isCutDown,
            StringRef title, const DenseSet<Operation *> &removed);

  std::string body;
  unsigned nodeCount = 0;
};

/// Has Graphviz make a picture in `format`, such as `svg`.
llvm::Expected<std::string> drawGraph(StringRef dot, StringRef format);

} // namespace weir

#endif // WEIR_REPORT_GRAPH_H
