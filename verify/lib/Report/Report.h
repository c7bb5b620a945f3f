// Prints verdicts, for people and for scripts.

#ifndef WEIR_REPORT_REPORT_H
#define WEIR_REPORT_REPORT_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// The files on which `weir-run` replays a fault.
struct ReplayFiles {
  std::string before, after;
};

/// `words` as a command line for a POSIX shell.
std::string quoteCommand(ArrayRef<std::string> words);

/// Empty for a fault that needs no run, or if there are no files.
std::string getReplayCommand(const FunctionReport &function, const Fault &fault,
                             const ReplayFiles &files);

void printReport(raw_ostream &stream, const FunctionReport &function,
                 const ReplayFiles &files);
llvm::json::Object toJSON(const FunctionReport &function,
                          const ReplayFiles &files);

/// JSON must be UTF-8, and names and paths need not be.
llvm::json::Value toJSONText(StringRef text);
llvm::json::Array toJSONList(ArrayRef<std::string> texts);

} // namespace weir

#endif // WEIR_REPORT_REPORT_H
