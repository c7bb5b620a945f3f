// Reads what `--mlir-print-ir-before` and `--mlir-print-ir-after` print.

#ifndef WEIR_PIPELINE_DUMPLOG_H
#define WEIR_PIPELINE_DUMPLOG_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// A piece of a file.
struct Excerpt {
  StringRef text;
  unsigned firstLine = 1;
};

struct DumpPair {
  /// As the banner names it.
  std::string pass;
  Excerpt before, after;
  Ties beforeTies = Ties::Reference, afterTies = Ties::Reference;
  /// The function that the pass ran on, if the dumps show its whole module. An
  /// initializer is called `initializer#0` and so on.
  std::string function;
};

/// The pairs of dumps around each run of a pass, in the order in which the
/// passes end. Where a log has only dumps from after passes, each is paired
/// with the last one of the same op. Text between dumps is skipped.
std::vector<DumpPair> readDumpLog(StringRef log);

/// The pieces between `// -----` lines.
std::vector<Excerpt> splitAtMarkers(StringRef text);

} // namespace weir

#endif // WEIR_PIPELINE_DUMPLOG_H
