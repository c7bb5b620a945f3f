// What Weir knows of IREE's passes by name: only where the meaning of a program
// changes, and which passes it can check. Until copy-on-write, a tied result is
// a new value; from then on it is a write in place.

#ifndef WEIR_PIPELINE_STAGES_H
#define WEIR_PIPELINE_STAGES_H

#include "Pipeline/DumpLog.h"

namespace weir {

constexpr StringLiteral kCopyOnWrite = "iree-stream-materialize-copy-on-write";
constexpr StringLiteral kElideCopies = "iree-stream-elide-async-copies";
constexpr StringLiteral kScheduleExecution = "iree-stream-schedule-execution";
constexpr StringLiteral kScheduleConcurrency =
    "iree-stream-schedule-concurrency";
constexpr StringLiteral kConstEval = "iree-consteval-jit-globals";
constexpr StringLiteral kAdaptor = "iree-op-pipeline-adaptor";

/// `passes` for each function and initializer, as any opt tool takes that.
std::string onFunctions(const Twine &passes);

/// Whether `pass` does nothing but run other passes.
bool isWrapper(StringRef pass);
/// Whether it is what MLIR wraps around each run of function passes.
bool isAdaptor(StringRef pass);
/// Whether `pass` lowers the Stream dialect, after which nothing is checked.
bool leavesStream(StringRef pass);
/// Whether Weir can check `pass` on `program`. Other passes may rewrite tensor
/// arithmetic, or give a meaning to what had none. With `isPicked`, the user
/// has chosen which passes to dump.
bool isInScope(StringRef pass, StringRef program, bool isInStreamPhase,
               bool isPicked);

/// Follows the dumps of a log in their order. A function goes through a whole
/// run of function passes before the next one starts, so each has a stage of
/// its own.
class StageTracker {
public:
  /// The ties at `dump`, given those that the next telling pass has. A general
  /// pass such as `cse` is placed by the Stream passes around it.
  Ties advance(const Dump &dump, std::optional<Ties> following);

  /// What the last telling pass said.
  std::optional<Ties> get(StringRef function) const;
  void note(StringRef function, std::optional<Ties> ties);

private:
  std::optional<Ties> ofAny, ofModule;
  llvm::StringMap<Ties> ofFunction;
};

/// Sets the ties of the dumps of a whole log. Where they do not tell, ties are
/// references. With `isContinuous`, no pass that changed anything is missing.
void assignTies(ArrayRef<DumpRef> dumps, bool isContinuous);

} // namespace weir

#endif // WEIR_PIPELINE_STAGES_H
